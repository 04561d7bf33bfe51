# An image for every node. From the repository's root:
#   docker build -f cluster/Dockerfile -t raytm:0.2.0 .
# PyTorch's wheels bring their own CUDA libraries, so a GPU node needs only its driver.
FROM python:3.11-slim

# KubeRay's probes call wget.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md /src/
COPY raytm /src/raytm
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[hf,cluster,s3,gs]'

RUN useradd --create-home --uid 1000 ray
USER ray
WORKDIR /home/ray
# Without this file, a head asks cloud metadata addresses where it runs.
RUN echo '{}' > ray_bootstrap_config.yaml
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL="" RAY_worker_niceness=0
