# An image for every node. From the repository's root:
#   docker build -f cluster/Dockerfile -t raytm:0.3.0 .
# The wheels bring the CUDA libraries, so a GPU node needs only a driver that supports CUDA 13.
FROM python:3.11-slim

# KubeRay's probes call wget, Ray's launcher rsync and ssh, and training.compile a compiler.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ openssh-client rsync wget \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md /src/
COPY raytm /src/raytm
# The launcher's head starts AWS machines through boto3.
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[train,cuda,serve,cluster,s3,gs]' boto3

RUN useradd --create-home --uid 1000 ray
USER ray
WORKDIR /home/ray
# Without this file, a head asks cloud metadata addresses where it runs.
RUN echo '{}' > ray_bootstrap_config.yaml
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL="" RAY_worker_niceness=0
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
