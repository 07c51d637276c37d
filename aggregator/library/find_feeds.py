"""From what a person pasted to the feed behind it."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from http import HTTPStatus
from urllib.parse import urlsplit

from aggregator.errors import AggregatorError, BusyError, FeedError, FetchError
from aggregator.feeds.discovery import FeedLink, advertised_feeds, guessed_feeds
from aggregator.feeds.document import ParsedFeed
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import FEED_TYPES, Access, Reply, Request
from aggregator.polling.parsers import Parsers

GUESSING_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Found:
    request: Request
    reply: Reply
    parsed: ParsedFeed | None  # None after a 429: the address has to be taken on trust


def find_feed(
    fetcher: Fetcher, urls: list[str], access: Access, allow_private: bool, pick: int | None
) -> Found | list[FeedLink]:
    """The feed at the first of `urls` that answers, or that its page leads to; a list to `pick` from."""
    asked = Request(urls[0], allow_private, FEED_TYPES, access=access, interactive=True)
    request, reply = _first_answer(fetcher, [replace(asked, url=url) for url in urls])
    if _is_broken_home_page(reply) and (found := _first_feed(fetcher, _guesses(request, reply))):
        return found
    try:
        return _as_feed(request, reply)
    except FeedError as error:
        not_a_feed = error
    advertised = advertised_feeds(*reply.document, reply.headers.get("link", ""))
    if len(advertised) > 1:
        if pick is None or not 1 <= pick <= len(advertised):
            return advertised
        chosen = _onward(request, reply, advertised[pick - 1].url)
        return _as_feed(chosen, fetcher.fetch(chosen))
    onward = [_onward(request, reply, feed.url) for feed in advertised]
    if b"<html" not in reply.body[:4096].lower() and reply.media_type != "text/html" and not onward:
        raise not_a_feed
    for named in onward:
        try:
            return _as_feed(named, fetcher.fetch(named))
        except BusyError:
            raise
        except AggregatorError:
            break
    if found := _first_feed(fetcher, _guesses(request, reply)):
        return found
    raise FeedError(f"{not_a_feed} No working feed was found from it.")


def _is_broken_home_page(reply: Reply) -> bool:
    return reply.is_passing_fault and not reply.too_busy and urlsplit(reply.url)[2:4] in (("", ""), ("/", ""))


def _guesses(request: Request, page: Reply) -> list[Request]:
    urls = guessed_feeds(*page.document)
    return [replace(_onward(request, page, url), timeout=GUESSING_SECONDS / 2) for url in urls]


def _first_answer(fetcher: Fetcher, requests: list[Request]) -> tuple[Request, Reply]:
    errors = []
    for request in requests:
        try:
            reply = fetcher.fetch(request)
        except FetchError as error:
            errors.append(error)
        else:
            return request, reply
    raise errors[0]


def _first_feed(fetcher: Fetcher, requests: Iterable[Request]) -> Found | None:
    deadline = time.monotonic() + GUESSING_SECONDS
    for request in requests:
        try:
            return _as_feed(request, fetcher.fetch(request).require_success())
        except BusyError:
            raise  # the site may well have a feed, and has asked to be left alone
        except AggregatorError:
            if time.monotonic() > deadline:
                break
    return None


def _as_feed(request: Request, reply: Reply) -> Found:
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        return Found(request, reply, None)
    with Parsers() as parsers:
        parsed = parsers.parse(*reply.require_success().feed_document).result()
    if isinstance(parsed, FeedError):
        raise parsed
    return Found(request, reply, parsed)


def _onward(request: Request, page: Reply, url: str) -> Request:
    access = request.access.toward(url, given_for=request.url)
    return replace(request.leading_to(url, privately=page.private), access=access)
