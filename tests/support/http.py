"""A scriptable HTTP server on loopback, and the ways in which real servers misbehave."""

import gzip
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    headers: dict  # names in lower case
    body: bytes


class Exchange(BaseHTTPRequestHandler):
    """One request. A behaviour is any function that takes one and answers it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def start(self, status=200, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def send(self, status, body=b"", headers=None):
        self.start(status, {"Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    def pause(self, seconds):
        """Wait, and say whether the server is still running."""
        return not self.server.closing.wait(seconds)

    def handle(self):
        with suppress(OSError):  # clients give up, and tests kill them
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Seen(self.command, self.path, headers, body))
        routes = self.server.routes
        behaviour = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or reply(status=404)
        behaviour(self)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Serves while inside `with`. Unknown paths give 404. `tls` is a server's SSLContext."""

    request_queue_size = 128

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self.server_address[1]
        self.base = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()

    def server_bind(self):
        self.socket.bind(self.server_address)  # the inherited one also asks DNS for our name
        self.server_address = self.socket.getsockname()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path):
        return self.base + path

    def add(self, path, behaviour):
        """Answer `path` with a behaviour, or with a body and 200. Returns the address."""
        self.routes[path] = behaviour if callable(behaviour) else reply(behaviour)
        return self.url(path)

    def seen(self, path):
        return [request for request in self.requests if request.path == path]


def rss(*titles, name="Example News", site="https://news.example.org", channel=""):
    """A small feed with one item for each title. `channel` is further XML for the channel."""
    items = "".join(
        f"<item><title>{escape(title)}</title><link>{site}/{quote(title)}</link>"
        f"<description>{escape(title)}, in full.</description></item>"
        for title in titles
    )
    head = f"<title>{escape(name)}</title><link>{site}/</link>{channel}"
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{head}{items}</channel></rss>'.encode()


def reply(body=b"", status=200, headers=None, etag=None):
    """A whole reply. With `etag`, a request that repeats it gets 304."""
    content = body.encode() if isinstance(body, str) else body
    fields = {**(headers or {}), **({"ETag": etag} if etag else {})}

    def behave(exchange):
        if etag and exchange.headers["If-None-Match"] == etag:
            exchange.send(304, b"", fields)
        else:
            exchange.send(status, content, fields)

    return behave


def redirect(location, status=302):
    return reply(status=status, headers={"Location": location})


def in_turn(*behaviours):
    """Each behaviour once, and then the last for ever."""
    left = list(behaviours)
    return lambda exchange: (left.pop(0) if len(left) > 1 else left[0])(exchange)


def stall():
    """Accepts the request and says nothing."""
    return lambda exchange: exchange.pause(None)


def drip(start=b"HTTP/1.1 200 OK\r\n\r\n"):
    """Sends `start`, then a byte at a time: too often for any read to time out."""

    def behave(exchange):
        exchange.wfile.write(start)
        while exchange.pause(0.02):
            exchange.wfile.write(b"x")

    return behave


def cut_short(body):
    """Promises `body`, sends half and hangs up."""

    def behave(exchange):
        exchange.start(200, {"Content-Length": len(body)})
        exchange.wfile.write(body[: len(body) // 2])
        exchange.close_connection = True

    return behave


def reset(start=b""):
    """Sends `start`, then resets the connection."""

    def behave(exchange):
        exchange.wfile.write(start)
        exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        exchange.rfile.close()
        exchange.connection.close()
        exchange.close_connection = True

    return behave


def endless(status=200, headers=None):
    """A body with no stated length and no end, at full speed."""

    def behave(exchange):
        exchange.start(status, headers)
        while exchange.pause(0):
            exchange.wfile.write(b"x" * 65536)

    return behave


def gzip_bomb(megabytes=1000):
    """A body of about a thousandth of `megabytes` that expands to it."""
    return reply(_packed_megabyte() * megabytes, headers={"Content-Encoding": "gzip"})


@cache
def _packed_megabyte():
    return gzip.compress(b" " * 1_000_000)
