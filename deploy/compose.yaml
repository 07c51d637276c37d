# The server will not start without a password, so begin with:
#   docker compose run --rm aggregator users password
name: aggregator

services:
  aggregator:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - data:/data
    # Behind a reverse proxy:
    # environment:
    #   AGGREGATOR_SERVER_PUBLIC_URL: https://example.org/news
    #   AGGREGATOR_SERVER_TRUSTED_PROXIES: 172.16.0.0/12
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
