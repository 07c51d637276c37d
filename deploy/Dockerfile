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
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/healthz', timeout=10)"]
ENTRYPOINT ["aggregator"]
CMD ["serve"]
