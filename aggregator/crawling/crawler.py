"""Requests for pages that nobody is waiting for: within robots.txt, sites' pauses and the day's budget."""

import logging
import time
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit

from protego import Protego
from pydantic import TypeAdapter

from aggregator.crawling.link_graph import hash_key
from aggregator.errors import FetchError, InputError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import FEED_TYPES, Access, Reply, Request
from aggregator.pages.article import Article, read_article
from aggregator.pages.markup import MAX_PAGE_BYTES, web_address
from aggregator.store.engine.database import Database
from aggregator.store.links import page_cache

log = logging.getLogger(__name__)

ROBOTS_NAME = "Aggregator"
PAGE_TYPES = "text/html, application/xhtml+xml;q=0.9"
PAGE_LIFE = timedelta(days=7)
ROBOTS_LIFE = timedelta(days=1)
FAILURE_LIFE = timedelta(hours=1)

_MAX_REDIRECTS = 5
_MAX_ROBOTS_BYTES = 1_000_000
_MAX_PAUSE_SECONDS = 86_400
_NOTHING_ALLOWED = b"User-agent: *\nDisallow: /"
_TOO_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class BudgetSpentError(Exception):
    """No more requests today."""


class SitePausedError(Exception):
    """The site has asked for a pause, which has not yet passed."""


class LastingFetchError(FetchError):
    """Asking again soon would give the same answer."""


@dataclass(frozen=True, slots=True)
class Target:
    """A page, and the rights of whatever linked to it."""

    url: str
    allow_private: bool = False
    access: Access = field(default_factory=Access)
    scope: str = ""  # pages fetched with a feed's own rights are cached for that feed alone
    accept: str = PAGE_TYPES

    def request(self, *, interactive: bool = False) -> Request:
        """A request for a waiting person follows redirects; the crawler checks each one itself."""
        return Request(
            self.url,
            allow_private=self.allow_private,
            accept=self.accept,
            access=self.access,
            max_bytes=MAX_PAGE_BYTES,
            interactive=interactive,
            follow_redirects=interactive,
        )

    def leading_to(self, url: str, *, privately: bool) -> "Target":
        """Where this page links to. Credentials stay behind, and only a private page may lead to another."""
        access = Access(proxy=self.access.proxy)
        return replace(self, url=url, allow_private=self.allow_private and privately, access=access)

    def key(self, kind: str) -> int:
        return hash_key(f"{kind} {self.scope} {self.allow_private} {self.url}")


@dataclass(frozen=True, slots=True)
class Page:
    url: str  # after redirects
    private: bool
    article: Article


_PAGE = TypeAdapter(Page)


class Crawler:
    """With a `budget` of None, requests are polite but not counted."""

    def __init__(self, database: Database, fetcher: Fetcher, budget: int | None, now: datetime) -> None:
        self._database, self._fetcher, self._budget = database, fetcher, budget
        self._start, self._started = now, time.monotonic()

    def page(self, target: Target) -> Page | None:
        """From the cache if possible. None if it cannot be had."""
        body = self._cached(target.key("page"))
        if body is not None:
            return _PAGE.validate_json(body) if body else None
        try:
            return self.remember(target, self.download(target))
        except (FetchError, InputError) as error:
            log.debug("A page on %s is no evidence: %s", urlsplit(target.url).hostname, error)
            lasting = isinstance(error, LastingFetchError | InputError)
            self._cache(target.key("page"), b"", PAGE_LIFE if lasting else FAILURE_LIFE)
            return None

    def remember(self, target: Target, reply: Reply) -> Page:
        article = read_article(reply.body, reply.url, reply.headers.get("content-type", ""))
        page = Page(reply.url, reply.private, article)
        self._cache(target.key("page"), _PAGE.dump_json(page), PAGE_LIFE)
        return page

    def download(self, target: Target) -> Reply:
        reply = self._follow(target, obey_robots=True)
        try:
            return require_page(reply)
        except FetchError as error:
            if reply.status < HTTPStatus.INTERNAL_SERVER_ERROR and reply.status not in _TOO_BUSY:
                raise LastingFetchError(str(error)) from None
            raise

    def download_feed(self, target: Target) -> Reply:
        return self._follow(replace(target, accept=FEED_TYPES), obey_robots=True).require_success()

    def _follow(self, target: Target, obey_robots: bool) -> Reply:
        """Each redirect is a request of its own, and may lead to a site with other rules."""
        for _ in range(_MAX_REDIRECTS + 1):
            reply = self._ask(target, self._pause_asked_for(target) if obey_robots else 0)
            location = reply.headers.get("location") if 300 <= reply.status < 400 else None
            if not location or not (url := web_address(location, target.url)):
                return reply
            access = target.access
            stays = origin(url) == origin(target.url)
            target = target.leading_to(url, privately=reply.private)
            target = replace(target, access=access) if stays else target
        raise LastingFetchError("The page redirects too many times.")

    def _ask(self, target: Target, pause_seconds: float) -> Reply:
        site = hash_key(origin(target.url))
        with self._database.write() as db:
            now = self._now()
            if page_cache.is_paused(db, site, now):
                raise SitePausedError
            if self._budget is not None and not page_cache.spend_request(db, self._budget, now):
                raise BudgetSpentError
            if pause_seconds:
                page_cache.pause(db, site, now + timedelta(seconds=pause_seconds))
        reply = self._fetcher.fetch(target.request())
        if reply.status in _TOO_BUSY:
            asked = reply.headers.get("retry-after", "")
            seconds = min(float(asked), _MAX_PAUSE_SECONDS) if asked.isdecimal() else 0
            with self._database.write() as db:
                page_cache.pause(db, site, self._now() + max(timedelta(seconds=seconds), FAILURE_LIFE))
        return reply

    def _pause_asked_for(self, target: Target) -> float:
        """The site's Crawl-delay in seconds. Raises FetchError if its rules forbid the page."""
        rules = Protego.parse(self._robots_file(target).decode("utf-8-sig", errors="replace"))
        if not rules.can_fetch(target.url, ROBOTS_NAME):
            raise FetchError("The site's robots.txt does not allow it.")
        delay = rules.crawl_delay(ROBOTS_NAME) or 0
        return min(delay, _MAX_PAUSE_SECONDS) if delay > 0 else 0

    def _robots_file(self, page: Target) -> bytes:
        """As RFC 9309 has it: a missing file allows everything, and an unreachable one nothing."""
        target = replace(page.leading_to(f"{origin(page.url)}/robots.txt", privately=True), accept="*/*")
        body = self._cached(target.key("robots"))
        if body is None:
            try:
                reply = self._follow(target, obey_robots=False)
                reached = reply.status < HTTPStatus.INTERNAL_SERVER_ERROR and reply.status not in _TOO_BUSY
                body = reply.body[:_MAX_ROBOTS_BYTES] if reached else _NOTHING_ALLOWED
            except FetchError:
                body = _NOTHING_ALLOWED
            self._cache(target.key("robots"), body, FAILURE_LIFE if body is _NOTHING_ALLOWED else ROBOTS_LIFE)
        return body

    def _cached(self, key: int) -> bytes | None:
        with self._database.read() as db:
            return page_cache.cached(db, key, self._now())

    def _cache(self, key: int, body: bytes, life: timedelta) -> None:
        with self._database.write() as db:
            page_cache.cache(db, key, body, self._now() + life)

    def _now(self) -> datetime:
        return self._start + timedelta(seconds=time.monotonic() - self._started)


def require_page(reply: Reply) -> Reply:
    if reply.require_success().media_type not in ("", "text/html", "application/xhtml+xml"):
        raise FetchError("The address leads to a file, not to a web page.")
    return reply


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()
