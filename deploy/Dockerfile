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
RUN useradd --uid 1000 aggregator && install -d -o aggregator -m 700 /data
COPY --from=build /opt/aggregator /opt/aggregator
ENV PATH=/opt/aggregator/bin:$PATH AGGREGATOR_DATA_DIR=/data AGGREGATOR_SERVER_HOST=0.0.0.0
USER aggregator
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz', timeout=10)"]
ENTRYPOINT ["aggregator"]
CMD ["serve"]
