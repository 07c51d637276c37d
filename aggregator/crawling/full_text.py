"""An item's whole article, from its page. Whatever goes wrong, the feed's own text stays."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from aggregator.crawling.crawler import Crawler
from aggregator.errors import FetchError, InputError, NotFoundError
from aggregator.feeds.content import plain_text
from aggregator.feeds.sanitising import sanitise
from aggregator.fetch.client import fetcher_for
from aggregator.fetch.messages import Access, Reply, Request
from aggregator.grouping.documents import Document
from aggregator.grouping.urls import article_url
from aggregator.pages.article import main_html
from aggregator.pages.markup import web_address
from aggregator.pages.wording import is_about
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.items.items import Body, load_bodies
from aggregator.store.links.item_pages import full_texts, save_full_text
from aggregator.store.links.page_queue import PageTask, page_task
from aggregator.store.links.selected_texts import (
    forget_selected_text,
    load_selectors,
    save_selected_text,
    selectors_waiting,
)
from aggregator.store.reading.stories import Entry
from aggregator.values.selectors import NO_SELECTORS, Selectors

_MEDIA = re.compile("<(?:img|video|audio) ")


class FullText(NamedTuple):
    html: str  # sanitised
    is_selected: bool  # by a selector of what to keep


def fetch_full_text_of(database: Database, settings: Settings, entry: Entry, now: datetime) -> None:
    """Stores it as the entry's subscription wants it, unless that is done. Raises AggregatorError."""
    with database.read() as db:
        selectors = load_selectors(db, entry.subscription_id)
        is_waiting = entry.id in selectors_waiting(db, entry.item_id)
    if not any(selectors):
        fetch_full_text(database, settings, entry.item_id, now)
        with database.write() as db:
            forget_selected_text(db, entry.id)
    elif is_waiting:
        html = preview_full_text(database, settings, entry.item_id, selectors, now).html
        with database.write() as db:
            save_selected_text(db, entry.id, html)


def fetch_full_text(database: Database, settings: Settings, item_id: int, now: datetime) -> str:
    """Sanitised HTML for a reader who is waiting, stored for the next time. Raises AggregatorError."""
    with database.read() as db:
        stored = full_texts(db, [item_id]).get(item_id)
    if stored:
        return stored
    html = preview_full_text(database, settings, item_id, NO_SELECTORS, now).html
    with database.write() as db:
        save_full_text(db, item_id, html, now)
    return html


def preview_full_text(
    database: Database, settings: Settings, item_id: int, selectors: Selectors, now: datetime
) -> FullText:
    """From the page as it is now. Nothing is stored."""
    task, body = load_task(database, item_id)
    crawler = Crawler(database, fetcher_for(settings), None, now)
    return _article_in(crawler.download(replace(target_of(task, body), interactive=True)), body, selectors)


def prefetch_full_text(database: Database, crawler: Crawler, item_id: int, now: datetime) -> None:
    """For a feed that always wants it. No one checks the result, so it must match the item's title."""
    task, body = load_task(database, item_id)
    with database.read() as db:
        waiting = selectors_waiting(db, item_id)
    texts: dict[Selectors, str] = {}
    with suppress(FetchError, InputError):
        target = target_of(task, body)
        reply = crawler.download(target)
        article = crawler.remember(target, reply).article
        is_its_page = is_about(task.title, f"{article.title} {article.text}")
        for selectors in {NO_SELECTORS, *waiting.values()}:
            with suppress(FetchError):
                if (found := _article_in(reply, body, selectors)).is_selected or is_its_page:
                    texts[selectors] = found.html
    with database.write() as db:
        save_full_text(db, item_id, texts.get(NO_SELECTORS), now)
        for entry_id, selectors in waiting.items():
            if selectors in texts:
                save_selected_text(db, entry_id, texts[selectors])


def load_task(database: Database, item_id: int) -> tuple[PageTask, Body]:
    with database.read() as db:
        body = load_bodies(db, [item_id]).get(item_id)
        task = page_task(db, item_id) if body else None
    if not task or not body:
        raise NotFoundError("There is no such item. It may have been removed.")
    return task, body


def target_of(task: PageTask, body: Body) -> Request:
    """An item's page, with its feed's rights."""
    document = Document(task.item_id, "", task.published_at, task.title, body.text, task.url, (body.links,))
    url = web_address(article_url(document), "")
    if not url:
        raise InputError("This item has no link to a page.")
    access = Access(**task.feed_access or {}).toward(url, given_for=task.feed_url)
    scope = f"feed {task.feed_id}" if task.feed_access else ""
    return Request(url, task.feed_is_private, access=access, cache_scope=scope)


def _article_in(reply: Reply, body: Body, selectors: Selectors) -> FullText:
    main = main_html(*reply.document, selectors)
    html = sanitise(main.html, main.base_url)
    length = len(plain_text(html).strip())
    if main.is_selected:  # it may be just a picture
        if not (length or _MEDIA.search(html)):
            raise FetchError("The part of the page that is to be kept is empty.")
    elif not length:
        raise FetchError("No article was found on the page. It may need JavaScript or a sign-in.")
    elif length < len(body.text) / 2:
        raise FetchError("The page has less text than the feed gave. It may be behind a paywall.")
    return FullText(html, main.is_selected)
