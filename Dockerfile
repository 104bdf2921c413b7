# Two targets: `service`, the default, and `evaluation`. See docs/containers.md.

# Any Debian image with Python 3.11 or later and its venv module.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM $BASE AS builder
ENV PATH=/opt/kgcache/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python3 -m venv /opt/kgcache

# Dependencies are installed apart from the package, so that a change to the code leaves their layers cached.
FROM builder AS dependencies
ARG PIP_INDEX_URL
ARG PIP_CERT
COPY pyproject.toml constraints.txt scripts/requirements.py ./
RUN python requirements.py > requirements.txt && pip install -c constraints.txt -r requirements.txt

FROM dependencies AS evaluation-dependencies
ARG PIP_INDEX_URL
ARG PIP_CERT
# PyTorch's ordinary wheels bring several GB of CUDA. Both steps take its pin, so the second keeps this one.
ARG TORCH="torch --index-url https://download.pytorch.org/whl/cpu"
RUN pip install --no-deps -c constraints.txt $TORCH
# TextWorld's interpreter is compiled as it is installed.
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev make \
    && python requirements.py experiments > requirements.txt && pip install -c constraints.txt -r requirements.txt

FROM builder AS package
ARG PIP_INDEX_URL
ARG PIP_CERT
COPY . ./
RUN pip install --no-deps --prefix /package .

FROM $BASE AS runtime
RUN useradd --uid 10001 --create-home kgcache && install -d -o kgcache -g kgcache /data /reports
ENV PATH=/opt/kgcache/bin:/usr/local/bin:/usr/bin:/bin KGCACHE_HOME=/data
USER 10001
VOLUME /data

FROM runtime AS evaluation
COPY --from=evaluation-dependencies /opt/kgcache /opt/kgcache
COPY --from=package /package /opt/kgcache
COPY scripts/evaluate_service /usr/local/bin/
ENV KGCACHE_OFFLINE=1
WORKDIR /reports
VOLUME /reports
CMD ["evaluate_service"]

FROM runtime AS service
COPY --from=dependencies /opt/kgcache /opt/kgcache
COPY --from=package /package /opt/kgcache
ENV KGCACHE_HOST=0.0.0.0 KGCACHE_PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["python", "-c", \
    "import os, kgclient; kgclient.Client('http://127.0.0.1:' + os.environ['KGCACHE_PORT'], retries=0).health()"]
CMD ["kgcache", "serve"]
