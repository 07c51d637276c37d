"""What is asked of a server, what comes back, and the limits on both."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from http import HTTPStatus
from typing import Self
from urllib.parse import urljoin, urlsplit

from aggregator.errors import BusyError, FetchError, LastingFetchError

FEED_TYPES = (
    "application/atom+xml, application/rss+xml, application/feed+json, "
    "application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8"
)
PAGE_TYPES = "text/html, application/xhtml+xml;q=0.9"

_MAX_SERVER_LENGTH = 300
_USUAL_PORTS = {"http": 80, "https": 443}
_STATUS_MEANINGS = {
    401: "The server wants a user name and password, or refused the ones given",
    403: "The server refuses access",
    404: "There is nothing at this address",
    407: "The proxy wants a user name and password, or refused the ones given",
    410: "The publisher has removed this address for good",
    429: "The server asks for fewer requests",
    503: "The server is unavailable for now",
}


@dataclass(frozen=True, slots=True)
class Limits:
    timeout: float = 30  # seconds for a whole request, from name look-up to last byte
    max_bytes: int = 32_000_000  # of a body, both as sent and decompressed
    concurrency: int = 16
    per_host: int = 4
    host_gap: float = 0.5  # seconds between requests to one public host


@dataclass(frozen=True, slots=True, repr=False)
class Access:
    """One feed's secrets. They have no repr, so that no log or traceback can show them."""

    username: str = ""
    password: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    proxy: str = ""

    def toward(self, url: str, *, given_for: str) -> "Access":
        """The proxy is used for any address; the secrets only on the server that they were given for."""
        return self if is_same_server(given_for, url) else Access(proxy=self.proxy)


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    url: str
    allow_private: bool = False
    accept: str = "*/*"
    etag: str = ""
    last_modified: str = ""
    access: Access = field(default_factory=Access)
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None  # makes it a POST, which follows no redirect
    before_each_hop: Callable[["Request"], None] | None = None  # may raise, to stop it
    before_sending: Callable[[], None] | None = None  # likewise, once it has waited for its turn
    cache_scope: str = ""  # pages fetched with a feed's own rights are cached for that feed alone
    max_bytes: int | None = None
    timeout: float | None = None
    interactive: bool = False  # a person is waiting, so it is not paced

    def leading_to(self, url: str, *, privately: bool) -> Self:
        """Where this page links to. Secrets stay behind, and only a private page may lead to another."""
        access = Access(proxy=self.access.proxy)
        return replace(self, url=url, allow_private=self.allow_private and privately, access=access)


@dataclass(frozen=True, slots=True, repr=False)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes = b""  # read only on success
    moved_to: str = ""  # the address to use from now on, after permanent redirects
    private: bool = False  # every hop was on a private address

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def too_busy(self) -> bool:
        return self.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

    @property
    def is_passing_fault(self) -> bool:
        return self.too_busy or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    @property
    def document(self) -> tuple[bytes, str, str]:
        """The body, address and content type, as the readers of feeds and pages take them."""
        return self.body, self.url, self.headers.get("content-type", "")

    @property
    def feed_document(self) -> tuple[bytes, str, str]:
        """The same for a feed, whose relative links start from `Content-Location`. A page's do not."""
        body, url, content_type = self.document
        with suppress(ValueError):
            located = urljoin(url, self.headers.get("content-location", ""))
            url = located if located.startswith(("http://", "https://")) else url
        return body, url, content_type

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def problem(self) -> str:
        return "" if self.ok else f"{_meaning(self.status)} (HTTP {self.status})."

    def holds_server_of(self, url: str, access: Access) -> bool:
        """Whether it is a 429 from that server itself: not from where it redirected, or a user's proxy."""
        is_refusal = self.status == HTTPStatus.TOO_MANY_REQUESTS and not access.proxy
        return is_refusal and server_of(self.url) == server_of(url)

    def require_success(self) -> Self:
        if not self.ok:
            error = BusyError if self.too_busy else FetchError if self.is_passing_fault else LastingFetchError
            raise error(self.problem)
        return self


@lru_cache(1024)  # a poll asks for each feed's many times
def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def server_of(url: str) -> str:
    """What one limit on requests is taken to cover: a host, with or without `www.`, and any odd port."""
    try:
        port = urlsplit(url).port
    except ValueError:
        port = None
    host = host_of(url).removeprefix("www.")[:_MAX_SERVER_LENGTH]
    return host if port is None or port in _USUAL_PORTS.values() else f"{host}:{port}"


def is_same_server(given_for: str, url: str) -> bool:
    """Whether secrets given for one address may go to another: the same host and port, or up to HTTPS."""
    try:
        first, second = urlsplit(given_for), urlsplit(url)
        ports = {
            None if each.port == _USUAL_PORTS.get(each.scheme) else each.port for each in (first, second)
        }
    except ValueError:
        return False
    return first.hostname == second.hostname and len(ports) == 1 and second.scheme in (first.scheme, "https")


def _meaning(status: int) -> str:
    if status in _STATUS_MEANINGS:
        return _STATUS_MEANINGS[status]
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return "The server has a fault"
    if status >= HTTPStatus.BAD_REQUEST:
        return "The server refused the request"
    return "The server sent a redirect, or no content, in place of an answer"
