"""Listening, and running the application under uvicorn."""

import errno
import socket

import uvicorn
from starlette.types import ASGIApp

from aggregator.errors import InputError

_SECONDS_TO_FINISH = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is already in use on {host}. Pick another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
    # asyncio sets this only on sockets of its own making; without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def build_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # addresses hold tokens and searches
        proxy_headers=False,  # the gate must see the real peer first
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)
