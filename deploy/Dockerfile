# Build from the project's root: docker build -f deploy/Dockerfile -t aggregator .
FROM python:3.11-slim AS build
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY aggregator aggregator
COPY migrations migrations
COPY templates templates
RUN python -m venv /opt/aggregator \
    && /opt/aggregator/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
RUN useradd --uid 1000 --user-group aggregator && install -d -o aggregator -m 700 /data
COPY --from=build /opt/aggregator /opt/aggregator
ENV PATH=/opt/aggregator/bin:$PATH AGGREGATOR_DATA_DIR=/data AGGREGATOR_SERVER_HOST=0.0.0.0
# By number, which is how Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; port = os.environ.get('AGGREGATOR_SERVER_PORT', 8080); r.build_opener(r.ProxyHandler({})).open(f'http://127.0.0.1:{port}/healthz', timeout=10)"]
ENTRYPOINT ["aggregator"]
CMD ["serve"]
