"""What any other reader offers, and asking it."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import urlencode

from pydantic import TypeAdapter, ValidationError

from aggregator.clock import utc_now
from aggregator.errors import FetchError, LastingFetchError
from aggregator.feeds.opml import ListedFeed
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access, Request, host_of
from aggregator.fetch.waits import retry_after
from aggregator.library.moving.filters import Filters
from aggregator.values.starred import StarredItem

Shape = TypeVar("Shape")

PAGE_SIZE = 200
_MAX_REPLY_BYTES = 128_000_000  # a page of very long articles
_WAITS = 3
_LONGEST_WAIT = timedelta(seconds=30)


class RemoteFeed(NamedTuple):
    id: str
    listed: ListedFeed
    seen_until: datetime | None = None  # the reader has seen all that was published before this


class RemoteItem(NamedTuple):
    id: str
    kept: StarredItem
    is_read: bool
    is_starred: bool


class Remote(Protocol):
    """An account that has been signed in to. Items come in pages, the newest first."""

    address: str
    account: str
    feeds: list[RemoteFeed]
    filters: Filters  # those for every feed
    notes: list[str]

    def items_of(self, feed: RemoteFeed) -> Iterator[list[RemoteItem]]: ...

    def stars_of_other_feeds(self) -> Iterator[list[RemoteItem]]: ...


@dataclass(slots=True, repr=False)
class Api:
    fetcher: Fetcher
    base: str
    allow_private: bool
    called: str  # as in "this is not …"
    refusal: str  # what to say when the credentials are turned down
    access: Access

    def ask(self, path: str, form: Mapping[str, str] | None = None) -> bytes:
        request = Request(
            self.base + path,
            self.allow_private,
            access=self.access,
            headers={"content-type": "application/x-www-form-urlencoded"} if form else {},
            body=urlencode(form).encode() if form else None,
            max_bytes=_MAX_REPLY_BYTES,
            interactive=True,
        )
        reply = self.fetcher.fetch(request)
        for _ in range(_WAITS):
            is_asked_to_wait = reply.too_busy and "retry-after" in reply.headers
            if not is_asked_to_wait or (wait := retry_after(reply.headers, utc_now())) > _LONGEST_WAIT:
                break
            time.sleep(wait.total_seconds())
            reply = self.fetcher.fetch(request)
        if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise LastingFetchError(f"{self.refusal} (HTTP {reply.status}).")
        return reply.require_success().body

    def read(self, shape: type[Shape], path: str, **query: object) -> Shape:
        body = self.ask(f"{path}?{urlencode(query, doseq=True)}" if query else path)
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValidationError:  # its message quotes the reply, which may hold feeds' passwords
            raise self.nonsense() from None

    def nonsense(self) -> FetchError:
        return FetchError(
            f"The answer from {host_of(self.base)} is not what {self.called} sends. "
            "Check the address, and that no sign-in page stands before it."
        )

    def endless(self) -> FetchError:
        return FetchError(f"{host_of(self.base)} sends the same page of items again and again.")
