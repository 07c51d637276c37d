"""An httpx transport that connects only to addresses already checked, and keeps to a deadline."""

import ssl
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import httpcore
import httpx

from aggregator.fetch.deadline import Deadline

_ATTEMPT_SECONDS = 4  # for one address, while the host has others to try
_WRITE_BYTES = 4096


class PinnedTransport(httpx.BaseTransport):
    """Carries one request to one of `addresses`: the server's own, or its proxy's.

    The name is never looked up again here, so it cannot change between the check and the connection.
    """

    def __init__(
        self,
        addresses: Sequence[str],
        deadline: Deadline,
        tls: ssl.SSLContext | None,
        proxy: httpx.Proxy | None,
    ) -> None:
        self._backend = _Backend(addresses, deadline)
        route = None
        if proxy is not None:
            proxy_tls = tls if proxy.url.scheme == "https" else None
            route = httpcore.Proxy(_core_url(proxy.url), auth=proxy.raw_auth, ssl_context=proxy_tls)
        self._pool = httpcore.ConnectionPool(ssl_context=tls, proxy=route, network_backend=self._backend)

    @property
    def connected_address(self) -> str:
        return self._backend.connected_address

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = self._pool.handle_request(
            httpcore.Request(
                request.method, _core_url(request.url), headers=request.headers.raw, content=request.content
            )
        )
        return httpx.Response(
            response.status, headers=response.headers, stream=_Body(response), request=request
        )

    def close(self) -> None:
        self._pool.close()


def _core_url(url: httpx.URL) -> httpcore.URL:
    return httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)


class _Body(httpx.SyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        return self._response.iter_stream()


class _Backend(httpcore.SyncBackend):
    def __init__(self, addresses: Sequence[str], deadline: Deadline) -> None:
        self._addresses = addresses
        self._deadline = deadline
        self.connected_address = ""

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        *earlier, last = self._addresses
        for address in earlier:
            try:
                return self._connect(address, port, min(_ATTEMPT_SECONDS, self._deadline.remaining()))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._connect(last, port, self._deadline.remaining())

    def _connect(self, address: str, port: int, timeout: float) -> httpcore.NetworkStream:
        stream = super().connect_tcp(address, port, timeout)
        self.connected_address = address
        return _TimedStream(stream, self._deadline)


class _TimedStream(httpcore.NetworkStream):
    """Gives each read and write only the time that the whole request has left."""

    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream = stream
        self._deadline = deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._deadline.remaining())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), _WRITE_BYTES):
            self._stream.write(buffer[start : start + _WRITE_BYTES], self._deadline.remaining())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        secured = self._stream.start_tls(ssl_context, server_hostname, self._deadline.remaining())
        return _TimedStream(secured, self._deadline)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
