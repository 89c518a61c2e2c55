import scipy.linalg  # noqa: F401  (loads its own BLAS, so that the limit reaches it)
import threadpoolctl

threadpoolctl.threadpool_limits(1)
