"""A relay that makes a local PostgreSQL seem far away, so that waiting limits a worker, not the cores."""

import socket
import tempfile
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer
from threading import Thread
from urllib.parse import quote

_SOCKET = ".s.PGSQL.5432"


def _forward(source, target, delay):
    with suppress(OSError):
        while data := source.recv(2**20):
            time.sleep(delay)
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


@contextmanager
def at_a_distance(cluster, url, delay):
    """Yields another address of the database, at which each message arrives `delay` seconds late."""

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as server:
                server.connect(str(cluster.folder / _SOCKET))
                Thread(target=_forward, args=(server, self.request, 0), daemon=True).start()
                _forward(self.request, server, delay)

    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingUnixStreamServer(f"{folder}/{_SOCKET}", Relay) as relay,
    ):
        relay.daemon_threads = True
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield url.replace(quote(str(cluster.folder)), quote(folder))
        finally:
            relay.shutdown()
