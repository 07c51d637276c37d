"""Finding each feed's icon, so that no page has to wait for another site."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import urljoin

from aggregator.crawling.crawler import Crawler, SitePausedError
from aggregator.crawling.pictures import publisher_request
from aggregator.errors import AggregatorError, FetchError
from aggregator.fetch.client import Fetcher, fetcher_for
from aggregator.fetch.images import Image, image_in
from aggregator.fetch.messages import Reply, server_of
from aggregator.pages.markup import parse_page, web_address
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.feeds.holds import is_held
from aggregator.store.feeds.pictures import Publisher, icons_due, postpone_icon, save_icon

KEPT_FOR = timedelta(days=30)
RETRY_AFTER = timedelta(days=7)
_AFTER_A_HOLD = timedelta(minutes=30)
_MAX_ICON_BYTES = 200_000
_MAX_PAGE_BYTES = 2_000_000
_TIMEOUT_SECONDS = 5
_LOOKED_AT = 20  # feeds, in one transaction


def fetch_icons(database: Database, settings: Settings, now: datetime, stop: threading.Event) -> None:
    fetcher = fetcher_for(settings, database.locks)
    crawler = Crawler(database, fetcher, None, now)
    while not stop.is_set() and (publisher := _claim(database, now)):
        if found := _find_icon(fetcher, crawler, publisher, stop):
            with database.write() as db:
                save_icon(db, publisher.feed_id, found.media_type, found.body, now + KEPT_FOR)


def _claim(database: Database, now: datetime) -> Publisher | None:
    """Postponed before any request, so that no other process looks for the same icon."""
    with database.write() as db:
        for publisher in icons_due(db, now, _LOOKED_AT):
            is_waiting = is_held(db, server_of(publisher.feed_url), now)
            postpone_icon(db, publisher.feed_id, now + (_AFTER_A_HOLD if is_waiting else RETRY_AFTER))
            if not is_waiting:
                return publisher
    return None


def _find_icon(
    fetcher: Fetcher, crawler: Crawler, publisher: Publisher, stop: threading.Event
) -> Image | None:
    for url in _addresses(crawler, publisher):
        request = publisher_request(publisher, url, _MAX_ICON_BYTES, _TIMEOUT_SECONDS)
        with suppress(FetchError):
            return image_in(fetcher.fetch(request))
        if stop.is_set():
            break
    return None


def _addresses(crawler: Crawler, publisher: Publisher) -> Iterator[str]:
    """The feed's own picture comes last: it is often a wide banner, unreadable at an icon's size."""
    yield urljoin(publisher.site_url or publisher.feed_url, "/favicon.ico")
    if publisher.site_url:
        home = publisher_request(publisher, publisher.site_url, _MAX_PAGE_BYTES, _TIMEOUT_SECONDS)
        with suppress(AggregatorError, SitePausedError):
            yield from _declared_icons(crawler.download(home))
    if publisher.icon_url:
        yield publisher.icon_url


def _declared_icons(page: Reply) -> list[str]:
    tree = parse_page(page.body, page.headers.get("content-type", ""))
    links = (link for link in tree.iter("link") if "icon" in link.get("rel", "").lower().split())
    return [url for link in links if (url := web_address(link.get("href", ""), page.url))][:2]
