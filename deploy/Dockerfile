# From the repository's root:
#   docker build -f deploy/Dockerfile --target cpu -t newsloom:0.3.0 .
#   docker build -f deploy/Dockerfile --target cuda -t newsloom:0.3.0-cuda .
FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 NUMBA_CACHE_DIR=/home/newsloom/kernels
# A volume mounted at data/ takes its owner from this folder.
RUN useradd --create-home --uid 10001 newsloom && install -d -o newsloom /home/newsloom/data
WORKDIR /source
COPY constraints.txt pyproject.toml setup.py README.md LICENSE ./
COPY matcher matcher
COPY storage storage
COPY streams streams
COPY newsloom newsloom
ENTRYPOINT ["newsloom"]
CMD ["worker"]

# PyTorch's default Linux build brings the CUDA libraries along; the host provides the driver.
FROM base AS cuda
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
RUN PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt pip install .
USER 10001
WORKDIR /home/newsloom
# Fills the caches now, so that workers on the same kind of CPU start at once.
RUN newsloom demo --db warm-up.db && rm warm-up.db*

FROM base AS cpu
# Set it to PyTorch's index of CPU-only builds for an image that is several gigabytes smaller.
ARG TORCH_INDEX=""
RUN pip install --constraint constraints.txt ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} --no-deps torch \
    && PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt pip install .
ENV NEWSLOOM_DEVICE=cpu
USER 10001
WORKDIR /home/newsloom
RUN newsloom demo --db warm-up.db && rm warm-up.db*
