"""An item's whole article, from its page. Whatever goes wrong, the feed's own text stays."""

from dataclasses import replace
from datetime import datetime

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


def fetch_full_text(database: Database, settings: Settings, item_id: int, now: datetime) -> str:
    """Sanitised HTML for a reader who is waiting, stored for the next time. Raises AggregatorError."""
    with database.read() as db:
        stored = full_texts(db, [item_id]).get(item_id)
    if stored:
        return stored
    task, body = load_task(database, item_id)
    crawler = Crawler(database, fetcher_for(settings), None, now)
    html = _article_in(crawler.download(replace(target_of(task, body), interactive=True)), body)
    with database.write() as db:
        save_full_text(db, item_id, html, now)
    return html


def prefetch_full_text(database: Database, crawler: Crawler, item_id: int, now: datetime) -> None:
    """For a feed that always wants it. No one checks the result, so it must match the item's title."""
    task, body = load_task(database, item_id)
    try:
        target = target_of(task, body)
        reply = crawler.download(target)
        article = crawler.remember(target, reply).article
        html = _article_in(reply, body) if is_about(task.title, f"{article.title} {article.text}") else None
    except (FetchError, InputError):
        html = None
    with database.write() as db:
        save_full_text(db, item_id, html, now)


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


def _article_in(reply: Reply, body: Body) -> str:
    html = sanitise(main_html(*reply.document), reply.url)
    length = len(plain_text(html).strip())
    if not length:
        raise FetchError("No article was found on the page. It may need JavaScript or a sign-in.")
    if length < len(body.text) / 2:
        raise FetchError("The page has less text than the feed gave. It may be behind a paywall.")
    return html
