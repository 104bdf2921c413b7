# There are two targets: `service`, which is the default, and `evaluation`. See docs/containers.md.

# Any Debian image with Python 3.11 or later and its venv module will do.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM $BASE AS builder
ENV PATH=/opt/kgcache/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python3 -m venv /opt/kgcache

# The dependencies are installed before the package, so that a change to the code leaves their layers cached.
FROM builder AS dependencies
ARG PIP_INDEX_URL
ARG PIP_CERT
COPY pyproject.toml constraints.txt scripts/requirements.py ./
RUN python requirements.py > requirements.txt && pip install -c constraints.txt -r requirements.txt

FROM builder AS evaluation-dependencies
# TextWorld's interpreter and ALFWorld's planner are compiled as they are installed.
RUN apt-get update && apt-get install --yes --no-install-recommends cmake g++ make
ARG PIP_INDEX_URL
ARG PIP_CERT
ARG PIP_FIND_LINKS
# PyTorch's ordinary wheels bring several GB of CUDA. Both steps take the pinned version, so the second keeps this one.
ARG TORCH="torch --index-url https://download.pytorch.org/whl/cpu"
ARG ENCODER=0
COPY pyproject.toml constraints.txt scripts/requirements.py ./
RUN pip install --no-deps -c constraints.txt $TORCH \
    && extras="experiments tensorboard alfworld scienceworld textworld-express" \
    && if [ "$ENCODER" = 1 ]; then extras="$extras encoder"; fi \
    && python requirements.py $extras > requirements.txt && pip install -c constraints.txt -r requirements.txt

FROM builder AS package
ARG PIP_INDEX_URL
ARG PIP_CERT
COPY . ./
RUN pip install --no-deps --prefix /package .

FROM $BASE AS runtime
RUN useradd --uid 10001 --create-home kgcache && install -d -o kgcache -g kgcache /data /reports
ENV PATH=/opt/kgcache/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin KGCACHE_HOME=/data

FROM runtime AS evaluation
# TextWorldExpress and ScienceWorld run on Java.
RUN apt-get update && apt-get install --yes --no-install-recommends default-jre-headless \
    && rm -r /var/lib/apt/lists/*
COPY --from=evaluation-dependencies /opt/kgcache /opt/kgcache
COPY --from=package /package /opt/kgcache
COPY benchmarks /opt/benchmarks/benchmarks
COPY scripts/evaluate_policies scripts/evaluate_service /usr/local/bin/
ARG ENCODER=0
ARG HF_ENDPOINT
ARG HF_HUB_DISABLE_XET
ARG SSL_CERT_FILE
# A new volume starts with what is in /data. The copy in /opt/encoder is for a folder that is mounted there instead.
RUN if [ "$ENCODER" = 1 ]; then kgcache sources import encoder \
    && python -m zipfile --extract /data/sources/encoder/*.zip /opt/encoder && chown -R kgcache:kgcache /data; fi
USER 10001
ENV KGCACHE_OFFLINE=1
WORKDIR /reports
VOLUME /data /reports
CMD ["evaluate_service"]

FROM runtime AS service
COPY --from=dependencies /opt/kgcache /opt/kgcache
COPY --from=package /package /opt/kgcache
USER 10001
ENV KGCACHE_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["python", "-c", \
    "from kgclient import Client; from kgservice.settings import ServerSettings as S; Client(f'http://127.0.0.1:{S().port}', retries=0).health()"]
CMD ["kgcache", "serve"]
