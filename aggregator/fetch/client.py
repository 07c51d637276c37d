"""Making one request, safely and politely, from any thread."""

import io
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import IO

import httpx

from aggregator.errors import FetchError, InputError
from aggregator.fetch import addresses
from aggregator.fetch.access import check_access, default_proxy, parse_proxy
from aggregator.fetch.body import download_body
from aggregator.fetch.deadline import Deadline
from aggregator.fetch.failures import in_plain_words
from aggregator.fetch.hosts import HostGate, Locks
from aggregator.fetch.messages import Limits, Reply, Request
from aggregator.fetch.redirects import USER_AGENT, Trail
from aggregator.fetch.transport import PinnedTransport
from aggregator.settings import Settings

__all__ = ["USER_AGENT", "Download", "Fetcher", "fetcher_for"]


@dataclass(frozen=True, slots=True)
class Download:
    """A reply whose body is complete, but may still be on disk."""

    head: Reply
    body: IO[bytes]

    def load(self) -> Reply:
        with self.body:
            return replace(self.head, body=self.body.read())


@dataclass(frozen=True, slots=True)
class _Route:
    addresses: Sequence[str]  # the proxy's, if there is one
    proxy: httpx.Proxy | None
    may_be_public: bool  # of the server


class Fetcher:
    def __init__(
        self,
        limits: Limits,
        resolver: addresses.Resolver = addresses.system_resolver,
        is_public: Callable[[str], bool] = addresses.is_public,
        proxy: str = "",
        locks: Locks | None = None,
    ) -> None:
        self.limits = limits
        self._resolver = resolver
        self._is_public = is_public
        self._proxy = proxy
        self._gate = HostGate(limits, locks)
        self._tls: ssl.SSLContext | None = None
        self._tls_lock = threading.Lock()

    def fetch(self, request: Request) -> Reply:
        """The server's answer, whatever its status. Raises FetchError if there is none."""
        return self.download(request).load()

    def download(self, request: Request) -> Download:
        deadline = Deadline(request.timeout or self.limits.timeout)
        try:
            check_access(request.access)
            trail = Trail(request)
            while (download := self._hop(request, trail, deadline)) is None:
                pass
        except InputError as error:
            raise FetchError(str(error)) from None
        return download

    def _hop(self, request: Request, trail: Trail, deadline: Deadline) -> Download | None:
        """Ask the trail's current address. Returns None after a redirect."""
        hop = trail.next_request()
        if request.before_each_hop:
            began = time.monotonic()
            request.before_each_hop(request.leading_to(str(trail.url), privately=trail.private))
            deadline.extend(time.monotonic() - began)
        host = hop.url.raw_host.decode()
        route = self._route(request, trail, deadline)
        is_secure = hop.url.scheme == "https" or (route.proxy and route.proxy.url.scheme == "https")
        tls = self._tls_context() if is_secure else None
        with (
            self._gate.turn(host, deadline, paced=route.may_be_public and not request.interactive),
            in_plain_words(f"{host} through the proxy" if route.proxy else host, deadline),
            PinnedTransport(route.addresses, deadline, tls, route.proxy) as transport,
        ):
            if request.before_sending:
                request.before_sending()
            response = transport.handle_request(hop)
            if route.may_be_public and (route.proxy or self._is_public(transport.connected_address)):
                trail.private = False
            if trail.follow(response):
                return None
            head = Reply(
                str(trail.url),
                response.status_code,
                dict(response.headers),
                moved_to=trail.moved_to,
                private=trail.private,
            )
            max_bytes = request.max_bytes or self.limits.max_bytes
            return Download(head, download_body(response, max_bytes) if head.ok else io.BytesIO())

    def _route(self, request: Request, trail: Trail, deadline: Deadline) -> _Route:
        host = trail.url.raw_host.decode()
        chosen = request.access.proxy or default_proxy(trail.url, self._proxy)
        if not chosen:
            permitted = self._permitted_addresses(host, trail.private, deadline)
            return _Route(permitted, None, any(map(self._is_public, permitted)))

        # A proxy makes the connection, so the server is judged by what its name means here.
        found = [] if host.endswith(".onion") else addresses.resolve(host, self._resolver, deadline)
        public = [self._is_public(address) for address in found] or [not addresses.is_local_name(host)]
        if not all(public) and not trail.private:
            raise _refusal(host)
        proxy = parse_proxy(chosen)
        is_trusted = request.allow_private or not request.access.proxy
        permitted = self._permitted_addresses(proxy.url.raw_host.decode(), is_trusted, deadline)
        return _Route(permitted, proxy, any(public))

    def _permitted_addresses(self, host: str, allow_private: bool, deadline: Deadline) -> list[str]:
        found = addresses.resolve(host, self._resolver, deadline)
        if not found:
            raise FetchError(f"No server named {host} could be found.")
        permitted = [address for address in found if allow_private or self._is_public(address)]
        if not permitted:
            raise _refusal(host)
        return permitted

    def _tls_context(self) -> ssl.SSLContext:
        # Loading the certificates is slow, and many commands never need them.
        with self._tls_lock:
            if self._tls is None:
                try:
                    self._tls = httpx.create_ssl_context()
                except OSError:
                    raise FetchError(
                        "The trusted certificates cannot be read: check SSL_CERT_FILE."
                    ) from None
            return self._tls


def _refusal(host: str) -> FetchError:
    return FetchError(
        f"{host} is on a private network. Only an address that an administrator added or allowed "
        "may be there, and no public server may redirect there."
    )


def fetcher_for(settings: Settings, locks: Locks | None = None) -> Fetcher:
    """The process's one fetcher, so that a host's limits hold across everything that fetches.

    Background jobs give their database's `locks`, so that the limits hold across processes too.
    """
    fetch = settings.fetch
    return _shared_fetcher(
        Limits(
            timeout=fetch.timeout_seconds,
            max_bytes=int(fetch.max_megabytes * 1_000_000),
            concurrency=fetch.concurrency,
            per_host=fetch.per_host,
            host_gap=fetch.host_gap_seconds,
        ),
        fetch.proxy.get_secret_value(),
        locks,
    )


@cache
def _shared_fetcher(limits: Limits, proxy: str, locks: Locks | None) -> Fetcher:
    return Fetcher(limits, proxy=proxy, locks=locks)
