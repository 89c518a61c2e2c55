FROM python:3.12-slim

ENV COURTYARD_PORT=5006 \
    COURTYARD_PREFIX="" \
    COURTYARD_ORIGINS="" \
    NUMBA_CACHE_DIR=/home/courtyard/kernels

COPY . /source
RUN pip install --no-cache-dir /source
RUN useradd --create-home courtyard
USER courtyard
WORKDIR /home/courtyard
RUN courtyard compile

EXPOSE 5006
HEALTHCHECK --start-period=60s --interval=10s CMD courtyard health
CMD ["courtyard", "serve", "--room"]
