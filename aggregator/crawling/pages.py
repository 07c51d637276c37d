"""The background job that reads items' pages, follows their related links and has them scored again."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from threading import Event

from aggregator.crawling.crawler import BudgetSpentError, Crawler, Page, SitePausedError
from aggregator.crawling.full_text import load_task, prefetch_full_text, target_of
from aggregator.crawling.link_graph import add_to_graph, address_key, update_link_graph
from aggregator.crawling.page_choice import worth_visiting
from aggregator.errors import InputError, NotFoundError
from aggregator.feeds.urls import clean_url
from aggregator.fetch.client import Fetcher, fetcher_for
from aggregator.fetch.messages import Request
from aggregator.pages.wording import is_about
from aggregator.settings import Settings
from aggregator.store.engine.database import Connection, Database
from aggregator.store.items.items import Body, queue_for_scoring
from aggregator.store.links import page_queue
from aggregator.store.links.citations import namesakes
from aggregator.store.links.item_pages import save_item_page
from aggregator.store.links.page_queue import PageTask
from aggregator.values.citations import FollowedLink, ItemPage

FOLLOWED_PER_LEVEL = 5
_LINKS_PER_LEVEL = 100
_SECONDS_PER_QUEUE = 20
# Files are not pages, and merely visiting some links acts for the reader.
_NOT_TO_FOLLOW = re.compile(
    r"\.(pdf|zip|gz|mp[34]|m4a|ogg|jpe?g|png|gif|webp)\b|unsubscribe|opt-?out|(log|sign)-?(out|off)|[?&]\w*token=",
    re.IGNORECASE,
)


def fetch_pages(
    database: Database,
    settings: Settings,
    now: datetime,
    *,
    stop: Event | None = None,
    fetcher: Fetcher | None = None,
) -> int:
    """Do a short turn of page work. Returns how many items gained evidence and wait to be scored again."""
    update_link_graph(database, stop)
    fetcher = fetcher or fetcher_for(settings, database.locks)

    with database.read() as db:
        awaiting_text = page_queue.items_awaiting_full_text(db, now)
    # Readers asked for these, so they are not charged to the budget.
    uncounted = Crawler(database, fetcher, None, now)
    for item_id in _for_a_while(awaiting_text, stop):
        with suppress(SitePausedError, NotFoundError):
            prefetch_full_text(database, uncounted, item_id, now)

    with database.read() as db:
        chosen = worth_visiting(db, settings.pages, now)
    crawler = Crawler(database, fetcher, settings.pages.daily_budget, now)
    gained = 0
    with suppress(BudgetSpentError):
        for item_id in _for_a_while(chosen, stop):
            with suppress(SitePausedError, NotFoundError):
                gained += _visit(database, crawler, item_id, settings.pages.depth, now)
    return gained


def _for_a_while(item_ids: list[int], stop: Event | None) -> Iterator[int]:
    deadline = time.monotonic() + _SECONDS_PER_QUEUE
    for item_id in item_ids:
        if time.monotonic() > deadline or (stop and stop.is_set()):
            return
        yield item_id


def _visit(database: Database, crawler: Crawler, item_id: int, depth: int, now: datetime) -> bool:
    task, body = load_task(database, item_id)
    found = _read_item_page(database, crawler, task, body, depth)
    with database.write() as db:
        if found and not _is_its_own(db, task, found.canonical_url, found.text):
            found = replace(found, canonical_url="")
        save_item_page(db, item_id, found, now)
        if found:
            add_to_graph(db, [item_id])
            queue_for_scoring(db, [item_id])
    return found is not None


def _read_item_page(
    database: Database, crawler: Crawler, task: PageTask, body: Body, depth: int
) -> ItemPage | None:
    try:
        target = target_of(task, body)
    except InputError:
        return None
    with database.read() as db:
        if not _is_its_own(db, task, target.url):
            return None
    page = crawler.page(target)
    # A paywall's or consent form's text would make copies of all that a site publishes.
    if not page or not is_about(task.title, f"{page.article.title} {page.article.text}"):
        return None
    article = page.article
    links = tuple(replace(link, url=url) for link in article.links if (url := clean_url(link.url)))
    first_level = [target.leading_to(link.url, privately=True) for link in body.links]
    first_level += [target.leading_to(link.url, privately=page.private) for link in links]
    seen = {address_key(url) for url in (target.url, page.url, article.canonical_url)}
    deeper = tuple(_deeper_levels(crawler, first_level, seen, depth))
    return ItemPage(
        article.canonical_url, article.text if is_about(task.title, article.text) else "", links, deeper
    )


def _is_its_own(db: Connection, task: PageTask, url: str, text: str | None = None) -> bool:
    """False for a home page, and for an address that stands for several items, as a change log's does."""
    address = address_key(url)
    if address is None:
        return False
    return not any(
        other.feed_id == task.feed_id
        or (text is not None and not is_about(other.title, f"{task.title} {text}"))
        for other in namesakes(db, task.item_id, address)
    )


def _deeper_levels(
    crawler: Crawler, level: list[Request], seen: set[int | None], depth: int
) -> Iterator[tuple[FollowedLink, ...]]:
    """Each level is the related links of the one before, less anything met already."""

    def is_new(url: str) -> bool:
        address = address_key(url)
        new = address is not None and address not in seen
        seen.add(address)
        return new

    level = [target for target in level if is_new(target.url)]
    for _ in range(depth - 1):
        found = [
            (FollowedLink(url, link.anchor, target.url), target.leading_to(url, privately=page.private))
            for target, page in _pages_of(crawler, level)
            for link in page.article.links
            if is_new(url := clean_url(link.url))
        ][:_LINKS_PER_LEVEL]
        if not found:
            return
        yield tuple(link for link, _ in found)
        level = [target for _, target in found]


def _pages_of(crawler: Crawler, level: list[Request]) -> Iterator[tuple[Request, Page]]:
    followed = [target for target in level if not _NOT_TO_FOLLOW.search(target.url)]
    for target in followed[:FOLLOWED_PER_LEVEL]:
        # The item's own page is worth more now than a full set of levels later.
        with suppress(BudgetSpentError, SitePausedError):
            if page := crawler.page(target):
                yield target, page
