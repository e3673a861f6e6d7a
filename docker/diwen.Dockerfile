FROM python:3.11.9-slim-bookworm

# "[train]" adds torch, whose Linux wheels bring their own CUDA libraries.
ARG EXTRAS=""
RUN --mount=target=/source pip install --no-cache-dir "/source${EXTRAS}"
RUN useradd --uid 1000 --create-home diwen && install -d -o diwen /data

USER 1000
ENTRYPOINT ["diwen"]
