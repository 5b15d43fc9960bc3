# One image for servers and workers. docs/docker.md says how to run it.
FROM python:3.13-slim AS build

# Use "all" for local embeddings too.
ARG EXTRAS=documents,code
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY memhelper memhelper
RUN python -m venv /opt/memhelper && /opt/memhelper/bin/pip install --no-cache-dir ".[$EXTRAS]"


FROM python:3.13-slim

# The worker reads the history of sources and projects with git, and can commit its folder.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home memhelper && install --directory --owner memhelper /memhelper
COPY --from=build /opt/memhelper /opt/memhelper
ENV PATH=/opt/memhelper/bin:$PATH MEMHELPER_CONFIG=/memhelper/memhelper.yaml

# A number, by which Kubernetes can tell that this is not root.
USER 10001
WORKDIR /memhelper
EXPOSE 8765
CMD ["memhelper", "serve", "--host", "0.0.0.0"]
