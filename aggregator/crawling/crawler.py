"""The one fetcher of pages.

Unless a person is waiting for it, every request and redirect keeps to the site's robots.txt and pauses,
and to the day's budget.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from protego import Protego
from pydantic import TypeAdapter

from aggregator.crawling.link_graph import hash_key
from aggregator.errors import FetchError, InputError, LastingFetchError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import FEED_TYPES, PAGE_TYPES, Reply, Request, host_of, server_of
from aggregator.fetch.waits import retry_after
from aggregator.pages.article import Article, read_article
from aggregator.pages.markup import MAX_PAGE_BYTES
from aggregator.store.engine.database import Database
from aggregator.store.feeds.holds import is_held
from aggregator.store.links import page_cache

log = logging.getLogger(__name__)

ROBOTS_NAME = "Aggregator"
PAGE_LIFE = timedelta(days=7)
ROBOTS_LIFE = timedelta(days=1)
FAILURE_LIFE = timedelta(hours=1)

_MAX_ROBOTS_BYTES = 1_000_000
_LONGEST_PAUSE = timedelta(days=1)
_UNREACHABLE = b"# unreachable\nUser-agent: *\nDisallow: /"


class BudgetSpentError(Exception):
    """No more requests today."""


class SitePausedError(Exception):
    """The site has asked for a pause, which has not yet passed."""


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

    def page(self, target: Request) -> Page | None:
        """From the cache if possible. None if it cannot be had."""
        body = self._cached(_key("page", target))
        if body is not None:
            return _PAGE.validate_json(body) if body else None
        try:
            return self.remember(target, self.download(target))
        except (FetchError, InputError, LastingFetchError) as error:
            log.debug("A page on %s is no evidence: %s", host_of(target.url), error)
            lasting = isinstance(error, LastingFetchError | InputError)
            self._cache(_key("page", target), b"", PAGE_LIFE if lasting else FAILURE_LIFE)
            return None

    def remember(self, target: Request, reply: Reply) -> Page:
        article = read_article(*reply.document)
        page = Page(reply.url, reply.private, article)
        self._cache(_key("page", target), _PAGE.dump_json(page), PAGE_LIFE)
        return page

    def download(self, target: Request) -> Reply:
        page = replace(target, accept=PAGE_TYPES, max_bytes=target.max_bytes or MAX_PAGE_BYTES)
        reply = self._fetcher.fetch(page) if page.interactive else self._fetch(page, self._obey_robots)
        if reply.require_success().media_type not in ("", "text/html", "application/xhtml+xml"):
            raise LastingFetchError("The address leads to a file, not to a web page.")
        return reply

    def download_feed(self, target: Request) -> Reply:
        feed = replace(target, accept=FEED_TYPES, max_bytes=MAX_PAGE_BYTES)
        return self._fetch(feed, self._obey_robots).require_success()

    def _fetch(self, request: Request, before_each_hop: Callable[[Request], None]) -> Reply:
        reply = self._fetcher.fetch(replace(request, before_each_hop=before_each_hop))
        if reply.too_busy:
            now = self._now()
            wait = max(min(retry_after(reply.headers, now), _LONGEST_PAUSE), FAILURE_LIFE)
            with self._database.write() as db:
                page_cache.pause(db, hash_key(_origin(reply.url)), now + wait)
        return reply

    def _obey_robots(self, hop: Request) -> None:
        if (body := self._robots_file(hop)) == _UNREACHABLE:
            raise FetchError("The site did not answer when asked for its robots.txt.")
        rules = Protego.parse(body.decode("utf-8-sig", errors="replace"))
        if not rules.can_fetch(hop.url, ROBOTS_NAME):
            raise LastingFetchError("The site's robots.txt does not allow it.")
        self._take_turn(hop, min(rules.crawl_delay(ROBOTS_NAME) or 0, _LONGEST_PAUSE.total_seconds()))

    def _take_turn(self, hop: Request, pause_seconds: float = 0) -> None:
        site = hash_key(_origin(hop.url))
        with self._database.write() as db:
            now = self._now()
            if page_cache.is_paused(db, site, now) or is_held(db, server_of(hop.url), now):
                raise SitePausedError
            if self._budget is not None and not page_cache.spend_request(db, self._budget, now):
                raise BudgetSpentError
            if pause_seconds > 0:
                page_cache.pause(db, site, now + timedelta(seconds=pause_seconds))

    def _robots_file(self, hop: Request) -> bytes:
        """As RFC 9309 has it: a missing file allows everything, and an unreachable one nothing."""
        request = replace(hop, url=f"{_origin(hop.url)}/robots.txt", accept="*/*")
        body = self._cached(key := _key("robots", request))
        if body is None:
            body, life = _UNREACHABLE, FAILURE_LIFE
            with suppress(FetchError):
                if not (reply := self._fetch(request, self._take_turn)).is_passing_fault:
                    body, life = reply.body[:_MAX_ROBOTS_BYTES], ROBOTS_LIFE
            self._cache(key, body, life)
        return body

    def _cached(self, key: int) -> bytes | None:
        with self._database.read() as db:
            return page_cache.cached(db, key, self._now())

    def _cache(self, key: int, body: bytes, life: timedelta) -> None:
        with self._database.write() as db:
            page_cache.cache(db, key, body, self._now() + life)

    def _now(self) -> datetime:
        return self._start + timedelta(seconds=time.monotonic() - self._started)


def _key(kind: str, request: Request) -> int:
    return hash_key(f"{kind} {request.cache_scope} {request.allow_private} {request.url}")


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()
