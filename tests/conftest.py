from courtyard.kernels import limit_threads

limit_threads()
