"""Subscribing by a pasted address or from a list, and writing the list out again."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from aggregator.feeds.addresses import candidate_urls
from aggregator.feeds.opml import ListedFeed, read_feed_list, write_opml
from aggregator.feeds.urls import without_credentials
from aggregator.fetch.messages import Access, server_of
from aggregator.lazy import lazy
from aggregator.library.access import may_fetch_private, stored_access, with_credentials_of
from aggregator.library.following import subscribe
from aggregator.library.moving.adopting import adopt_feed
from aggregator.polling.record import record_failure, record_success
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.short_writes import in_short_writes
from aggregator.store.feeds.holds import is_held
from aggregator.store.feeds.polling import change_feed, poll_states
from aggregator.store.feeds.subscriptions import get_subscription, list_subscriptions
from aggregator.values.mail import SENDER_SCHEME
from aggregator.values.recipes import Recipe

if TYPE_CHECKING:
    from aggregator.feeds.discovery import FeedLink
    from aggregator.feeds.scraping.freshrss import as_settings
    from aggregator.fetch.access import check_access
    from aggregator.fetch.client import Fetcher, fetcher_for
    from aggregator.library.find_feeds import find_feed
else:  # the server at rest does without httpx and lxml
    as_settings = lazy("aggregator.feeds.scraping.freshrss:as_settings")
    check_access = lazy("aggregator.fetch.access:check_access")
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")
    find_feed = lazy("aggregator.library.find_feeds:find_feed")


@dataclass(frozen=True, slots=True)
class Subscribed:
    subscription_id: int
    feed_id: int
    url: str
    title: str
    already: bool
    postponed: bool = False  # its server asked for fewer requests, so its items come later


@dataclass(frozen=True, slots=True)
class Choice:
    """The page offers several feeds; none was subscribed to."""

    feeds: tuple["FeedLink", ...]


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    already: int
    notes: tuple[str, ...]  # on entries that were merged or skipped, and settings that were left out


def add_feed(
    database: Database,
    settings: Settings,
    user: User,
    address: str,
    now: datetime,
    *,
    folder: str = "",
    title: str = "",
    access: Access | None = None,
    pick: int | None = None,
    fetcher: "Fetcher | None" = None,
) -> Subscribed | Choice:
    """Find the feed behind an address, subscribe, and store the items that it has now.

    `pick` answers a Choice, counting from 1.
    """
    urls = candidate_urls(address)
    access = with_credentials_of(urls[0], access or Access())
    check_access(access)
    if access.username or access.headers:
        urls = urls[:1]  # a secret is not sent in clear just because https failed
    urls = [without_credentials(url) for url in urls]
    follow = partial(subscribe, user_id=user.id, now=now, title=title, folder=folder)
    with database.read() as db:
        is_waiting = is_held(db, server_of(urls[0]), now)
    if is_waiting:
        with database.write() as db:
            made = follow(
                db, url=urls[0], allow_private=may_fetch_private(user), access=stored_access(access)
            )
            return _described(db, user, made.id, is_new=made.is_new, postponed=True)
    found = find_feed(fetcher or fetcher_for(settings), urls, access, may_fetch_private(user), pick)
    if isinstance(found, list):
        return Choice(tuple(found))

    request, reply = found.request, found.reply
    # Secrets and an administrator's trust were given for this address, not for where it leads.
    stays = request.access != Access() or not reply.moved_to
    url = request.url if stays else reply.moved_to
    with database.write() as db:
        subscription = follow(
            db,
            url=url,
            allow_private=request.allow_private and (url == request.url or reply.private),
            access=stored_access(request.access),
        )
        feed = poll_states(db, [subscription.feed_id])[subscription.feed_id]
        if found.parsed:
            change_feed(db, feed.id, {"recipe": None})  # in case it was once followed as a page
            record_success(db, settings, feed, replace(reply, moved_to=""), found.parsed, now)
        else:
            record_failure(db, settings, feed, reply.problem, reply, now)
        return _described(db, user, subscription.id, is_new=subscription.is_new, postponed=not found.parsed)


def _described(
    db: Connection, user: User, subscription_id: int, *, is_new: bool, postponed: bool
) -> Subscribed:
    shown = get_subscription(db, user.id, subscription_id)
    return Subscribed(shown.id, shown.feed_id, shown.url, shown.title, not is_new, postponed)


def import_feeds(database: Database, user: User, data: bytes, now: datetime) -> Imported:
    """Subscribe to every feed in OPML or a plain list, with no request. If cut short, it can be run again."""
    listed = read_feed_list(data)
    adopted = in_short_writes(database, listed.feeds, lambda db, feed: adopt_feed(db, user, feed, now))
    added = sum(each.is_new for each in adopted)
    notes = (*listed.notes, *(note for each in adopted for note in each.notes))
    return Imported(added, len(listed.feeds) - added, notes)


def export_feeds(db: Connection, user_id: int) -> str:
    """Without newsletters, which no other reader could fetch."""
    followed = [each for each in list_subscriptions(db, user_id) if not each.url.startswith(SENDER_SCHEME)]
    recipes = {
        feed.id: as_settings(Recipe(**feed.recipe))
        for feed in poll_states(db, (each.feed_id for each in followed)).values()
        if feed.recipe
    }
    return write_opml(
        ListedFeed(each.url, each.title, each.folder or "", each.site_url, recipes.get(each.feed_id, {}))
        for each in followed
    )
