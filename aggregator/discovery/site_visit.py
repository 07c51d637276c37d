"""One visit to a suggested site: its home page, then the feed that the page leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aggregator.crawling.crawler import Crawler
from aggregator.crawling.full_text import load_task
from aggregator.discovery.readers.suggest import SharedFeed
from aggregator.discovery.repeats import count_repeats
from aggregator.discovery.suggest import Suggestion
from aggregator.errors import BusyError, FeedError, FetchError, LastingFetchError
from aggregator.feeds.discovery import advertised_feeds, guessed_feeds
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.messages import Access, Reply, Request
from aggregator.polling.parsers import Parsers
from aggregator.store.engine.database import Database
from aggregator.values.interests import PreviewItem, Visit

_ADDRESSES_TRIED = 4
_ITEMS_KEPT = 20
_TEXT_LENGTH = 300


def visit_site(database: Database, crawler: Crawler, user_id: int, suggestion: Suggestion) -> Iterator[Visit]:
    """Yields what is known after each request, so that a site's pause or a spent budget loses nothing."""
    home = _home_page(database, suggestion)
    visit = suggestion.visit or Visit()
    if not visit.to_try:
        yield (visit := _addresses_on(crawler, home, visit.faults))
    yield from _try_feeds(database, crawler, user_id, home, visit)


def visit_feed(database: Database, crawler: Crawler, user_id: int, feed: SharedFeed) -> Iterator[Visit]:
    """Other readers know the feed's address, so no home page is needed."""
    visit = Visit(to_try=(feed.url,), faults=feed.visit.faults if feed.visit else 0)
    return _try_feeds(database, crawler, user_id, Request(feed.url), visit)


def _try_feeds(
    database: Database, crawler: Crawler, user_id: int, home: Request, visit: Visit
) -> Iterator[Visit]:
    while visit.to_try:
        url, *rest = visit.to_try
        try:
            reply = crawler.download_feed(home.leading_to(url, privately=visit.private))
            visit = _preview(database, user_id, url, reply)
        except (FetchError, FeedError) as error:
            visit = _after_failure(visit, error, rest)
        yield visit


def _after_failure(visit: Visit, error: Exception, rest: Sequence[str]) -> Visit:
    """A site is said to have no feed only if it gave a proper answer to every request."""
    problem = (
        visit.problem if isinstance(error, FeedError | LastingFetchError) else visit.problem or str(error)
    )
    if rest and not isinstance(error, BusyError):
        return replace(visit, to_try=tuple(rest), problem=problem)
    return Visit(problem=problem, faults=visit.faults + 1) if problem else Visit(problem="No feed was found.")


def _home_page(database: Database, suggestion: Suggestion) -> Request:
    """With the rights of the link to it. Asking for the cited page itself could act for the reader."""
    if not suggestion.mentions:
        return Request(suggestion.home)
    mention = suggestion.mentions[0]
    task, _ = load_task(database, mention.entry.item_id)
    proxy = Access(**task.feed_access or {}).proxy
    return Request(suggestion.home, task.feed_is_private and mention.from_feed, access=Access(proxy=proxy))


def _addresses_on(crawler: Crawler, home: Request, faults: int) -> Visit:
    try:
        reply = crawler.download(home)
    except LastingFetchError as error:
        return Visit(problem=str(error))
    except FetchError as error:  # a feed often works while its home page is broken
        return _after_failure(Visit(faults=faults), error, guessed_feeds(b"", home.url)[:_ADDRESSES_TRIED])
    advertised = advertised_feeds(*reply.document, reply.headers.get("link", ""))
    urls = [feed.url for feed in advertised] or guessed_feeds(*reply.document)
    to_try = tuple(map(without_credentials, urls[:_ADDRESSES_TRIED]))
    return Visit(to_try=to_try, private=reply.private, faults=faults)


def _preview(database: Database, user_id: int, url: str, reply: Reply) -> Visit:
    with Parsers() as parsers:
        parsed = parsers.parse(*reply.document).result()
    if isinstance(parsed, FeedError) or not parsed.items:
        raise FeedError("There is nothing to read at this address.")
    newest = sorted(parsed.items, key=lambda item: -item.published.timestamp() if item.published else 0)
    newest = newest[:_ITEMS_KEPT]
    repeats, compared = count_repeats(database, user_id, newest)
    items = tuple(
        PreviewItem(item.title[:_TEXT_LENGTH], item.url, item.text[:_TEXT_LENGTH], item.published)
        for item in newest
    )
    return Visit(url, parsed.title, items, compared, repeats, reply.private)
