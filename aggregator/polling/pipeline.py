"""Feeds on their way from request to parsed items. Nothing here touches the database."""

import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from aggregator.errors import BusyError, FeedError, FetchError
from aggregator.feeds.document import ParsedFeed
from aggregator.fetch.client import Fetcher
from aggregator.fetch.downloads import Downloads
from aggregator.fetch.messages import FEED_TYPES, PAGE_TYPES, Access, Reply, Request
from aggregator.polling.parsers import Parsers, Parsing
from aggregator.polling.record import body_hash
from aggregator.polling.validators import validators_to_send
from aggregator.store.feeds.polling import PollState
from aggregator.values.recipes import Recipe

# Enough to keep the parsers busy during a write, and few enough to bound the memory.
_MAX_PARSING = 32
_MAX_PARSING_BYTES = 8_000_000
_BATCH_BYTES = 2_000_000
_BATCH_FEEDS = 100
_BATCH_ITEMS = 1000
_BATCH_SECONDS = 0.25
_GLANCE_SECONDS = 0.01


@dataclass(frozen=True, slots=True)
class Polled:
    feed: PollState
    reply: Reply | None = None
    parsed: ParsedFeed | None = None  # None too when the feed has not changed
    error: str = ""
    held_back: bool = False  # not asked for, since its server had just answered 429


class Pipeline:
    def __init__(self, downloads: Downloads[PollState], parsers: Parsers) -> None:
        self._downloads = downloads
        self._parsers = parsers
        self._parsing: dict[Parsing, tuple[PollState, Reply]] = {}

    @property
    def is_empty(self) -> bool:
        return not self._downloads.outstanding and not self._parsing

    def add(self, feed: PollState, now: datetime, *, suspect: bool) -> None:
        """A `suspect` feed may be what killed an earlier poll."""
        if suspect:
            self._parsers.isolate()
        etag, last_modified = validators_to_send(feed, now)
        request = Request(
            feed.url,
            allow_private=feed.allow_private,
            accept=PAGE_TYPES if feed.recipe else FEED_TYPES,
            etag=etag,
            last_modified=last_modified,
            access=Access(**feed.access or {}),
        )
        self._downloads.add(feed, request)

    def next_batch(self) -> list[Polled]:
        """What finishes within a fraction of a second, up to the size of one short transaction."""
        batch: list[Polled] = []
        end = time.monotonic() + _BATCH_SECONDS
        while not self.is_empty and not _is_full(batch) and time.monotonic() < end:
            if polled := self._step():
                batch.append(polled)
        return batch

    def _step(self) -> Polled | None:
        finished = next((parsing for parsing in self._parsing if parsing.done()), None)
        if self._downloads.outstanding and self._has_room():
            patience = 0 if finished else _GLANCE_SECONDS
            if result := self._downloads.take(patience):
                return self._receive(*result)
        elif not finished:
            wait(self._parsing, _BATCH_SECONDS, FIRST_COMPLETED)
        return self._collect(finished) if finished else None

    def _has_room(self) -> bool:
        held = sum(len(reply.body) for _, reply in self._parsing.values())
        return len(self._parsing) < _MAX_PARSING and held < _MAX_PARSING_BYTES

    def _receive(self, feed: PollState, reply: Reply | FetchError) -> Polled | None:
        if isinstance(reply, FetchError):
            return Polled(feed, error=str(reply), held_back=isinstance(reply, BusyError))
        if reply.status == HTTPStatus.NOT_MODIFIED and feed.body_hash:
            return Polled(feed, reply)
        try:
            reply.require_success()
        except FetchError as error:
            return Polled(feed, reply, error=str(error))
        if body_hash(reply.body) == feed.body_hash:
            return Polled(feed, reply)
        if feed.recipe:
            parsing = self._parsers.scrape(*reply.document, Recipe(**feed.recipe))
        else:
            parsing = self._parsers.parse(*reply.feed_document)
        self._parsing[parsing] = feed, reply
        return None

    def _collect(self, parsing: Parsing) -> Polled:
        feed, reply = self._parsing.pop(parsing)
        parsed = parsing.result()
        if isinstance(parsed, FeedError):
            return Polled(feed, reply, error=str(parsed))
        return Polled(feed, reply, parsed)


def _is_full(batch: list[Polled]) -> bool:
    size = sum(len(polled.reply.body) for polled in batch if polled.reply)
    items = sum(len(polled.parsed.items) for polled in batch if polled.parsed)
    return len(batch) >= _BATCH_FEEDS or size >= _BATCH_BYTES or items >= _BATCH_ITEMS


@contextmanager
def open_pipeline(fetcher: Fetcher) -> Iterator[Pipeline]:
    """Whatever is unfinished at the end of the block is abandoned."""
    with Downloads[PollState](fetcher) as downloads, Parsers() as parsers:
        yield Pipeline(downloads, parsers)
