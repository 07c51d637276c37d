"""An item's whole article, from its page. Whatever goes wrong, the feed's own text stays."""

from datetime import datetime

from aggregator.crawling.crawler import Crawler, Target, origin, require_page
from aggregator.errors import FetchError, InputError, NotFoundError
from aggregator.feeds.content import plain_text
from aggregator.feeds.sanitising import sanitise
from aggregator.fetch.client import fetcher_for
from aggregator.fetch.messages import Access, Reply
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
    reply = fetcher_for(settings).fetch(target_of(task, body).request(interactive=True))
    html = _article_in(require_page(reply), body)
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


def target_of(task: PageTask, body: Body) -> Target:
    """An item's page. It takes the feed's proxy, but its credentials only on the feed's own server."""
    document = Document(task.item_id, "", task.published_at, task.title, body.text, task.url, (body.links,))
    url = web_address(article_url(document), "")
    if not url:
        raise InputError("This item has no link to a page.")
    access = Access(**task.feed_access or {})
    if origin(url) != origin(task.feed_url):
        access = Access(proxy=access.proxy)
    return Target(url, task.feed_is_private, access, f"feed {task.feed_id}" if task.feed_access else "")


def _article_in(reply: Reply, body: Body) -> str:
    html = sanitise(main_html(reply.body, reply.url, reply.headers.get("content-type", "")), reply.url)
    length = len(plain_text(html).strip())
    if not length:
        raise FetchError("No article was found on the page. It may need JavaScript or a sign-in.")
    if length < len(body.text) / 2:
        raise FetchError("The page has less text than the feed gave. It may be behind a paywall.")
    return html
