"""Following feeds, changing how, and leaving them."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from aggregator.errors import NotFoundError
from aggregator.store.feeds.folders import delete_empty_folders, folder_name, folder_named
from aggregator.store.feeds.rows import feed_at, feed_to_join
from aggregator.store.feeds.subscriptions import get_subscription, list_subscriptions
from aggregator.store.items.arrivals import screen_arrivals
from aggregator.store.items.entries import deliver, queue_for_forming, remove_entries
from aggregator.store.items.items import delete_unheld_items
from aggregator.store.items.sightings import inherit_sightings
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import entries, entry_tags
from aggregator.store.tables.feeds import SHARED, feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import folders, subscriptions
from aggregator.values import FeedGrouping

# How many of a stored feed's items a new subscriber starts with.
BACKLOG = 100

# Built once: building them for each feed was most of an import's time.
_KNOWN = select(subscriptions.c.id, subscriptions.c.feed_id, subscriptions.c.removed).where(
    subscriptions.c.user_id == bindparam("user"),
    subscriptions.c.feed_id.in_(select(feeds.c.id).where(feeds.c.url == bindparam("url"))),
)
_ALLOW_PRIVATE = update(feeds).where(feeds.c.id == bindparam("feed")).values(allow_private=True)
_ADD = insert(subscriptions).returning(subscriptions.c.id)
_RECENT = (
    select(items.c.id, items.c.published_at)
    .where(items.c.feed_id == bindparam("feed"))
    .order_by(items.c.published_at.desc())
    .limit(BACKLOG)
    .subquery()
)
_MISSING = select(_RECENT).where(
    ~exists().where(entries.c.item_id == _RECENT.c.id, entries.c.user_id == bindparam("user"))
)


class Subscribed(NamedTuple):
    id: int
    feed_id: int
    is_new: bool


def subscribe(
    db: Connection,
    user_id: int,
    url: str,
    now: datetime,
    *,
    title: str = "",
    folder: str = "",
    allow_private: bool = False,
    access: Mapping[str, object] | None = None,
) -> Subscribed:
    """Follow a feed. Following it again keeps its title and folder.

    A feed with `access` (credentials, headers, a proxy) is fetched and stored for this user alone.
    """
    known = db.execute(_KNOWN, {"user": user_id, "url": url}).first()
    if known:
        feed_id = known.feed_id
    elif access:
        feed_id = feed_at(db, url, user_id, now)
    else:
        feed_id = feed_to_join(db, url, user_id, now, allow_private=allow_private)
    if allow_private:
        db.execute(_ALLOW_PRIVATE, {"feed": feed_id})
    if known and not known.removed:
        subscription_id = known.id
    else:
        chosen = {"title": title, "folder_id": folder_named(db, user_id, folder), "removed": False}
        if known:
            subscription_id = known.id
            db.execute(update(subscriptions).where(subscriptions.c.id == known.id).values(chosen))
            settle_where(db, user_id, entries.c.subscription_id == known.id)
        else:
            row = {"user_id": user_id, "feed_id": feed_id, "created_at": now, **chosen}
            subscription_id = db.execute(_ADD, row).scalar_one()
        _deliver_backlog(db, user_id, subscription_id, feed_id, now)
    if access:
        feed_id = set_access(db, user_id, subscription_id, access, now)
    return Subscribed(subscription_id, feed_id, is_new=not known or known.removed)


def set_access(
    db: Connection, user_id: int, subscription_id: int, access: Mapping[str, object] | None, now: datetime
) -> int:
    """Set or clear a subscription's credentials, headers and proxy. Returns its feed's id."""
    feed_id = get_subscription(db, user_id, subscription_id).feed_id
    feed = db.execute(select(feeds).where(feeds.c.id == feed_id)).one()
    if feed.owner_id == SHARED:
        if not access:
            return feed_id
        others = exists().where(subscriptions.c.feed_id == feed_id, subscriptions.c.user_id != user_id)
        if db.scalar(select(others)):
            feed_id = feed_at(db, feed.url, user_id, now)
            inherit_sightings(db, feed.id, feed_id)
            db.execute(update(subscriptions).filter_by(id=subscription_id).values(feed_id=feed_id))
    db.execute(
        update(feeds)
        .filter_by(id=feed_id)
        .values(
            owner_id=user_id,
            access=dict(access) if access else None,
            allow_private=feed.allow_private,
            next_poll_at=now,
        )
    )
    return feed_id


def change_subscription(
    db: Connection,
    user_id: int,
    subscription_id: int,
    now: datetime,
    *,
    title: str | None = None,
    folder: str | None = None,
    paused: bool | None = None,
    grouping: FeedGrouping | None = None,
    preferred: bool | None = None,
    full_text: bool | None = None,
) -> None:
    """None leaves a field as it is. An empty title is the feed's own; an empty folder is none."""
    old = get_subscription(db, user_id, subscription_id)
    given = {
        "title": title,
        "paused": paused,
        "grouping": grouping,
        "preferred": preferred,
        "full_text": full_text,
    }
    changes: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    folder_id = old.folder_id if folder is None else folder_named(db, user_id, folder)
    db.execute(update(subscriptions).filter_by(id=old.id).values(folder_id=folder_id, **changes))

    own = entries.c.subscription_id == old.id
    if folder_id != old.folder_id or preferred not in (None, old.preferred):
        settle_where(db, user_id, own)
        delete_empty_folders(db, user_id)
    if grouping not in (None, old.grouping):
        queue_for_forming(db, own)
    if old.paused and paused is False:
        _deliver_backlog(db, user_id, old.id, old.feed_id, now)


def rename_folder(db: Connection, user_id: int, folder_id: int, name: str, now: datetime) -> None:
    """Renaming to another folder's name merges the two; an empty name dissolves the folder."""
    members = [each for each in list_subscriptions(db, user_id) if each.folder_id == folder_id]
    if not members:
        raise NotFoundError("You have no such folder.")
    name = folder_name(name)
    if name and not db.scalar(select(folders.c.id).filter_by(user_id=user_id, name=name)):
        db.execute(update(folders).filter_by(id=folder_id).values(name=name))
        return
    for each in members:
        change_subscription(db, user_id, each.id, now, folder=name)


def unsubscribe(db: Connection, user_id: int, subscription_id: int) -> None:
    """Starred and tagged entries stay; the rest go, and so does a feed that nobody needs."""
    feed_id = get_subscription(db, user_id, subscription_id).feed_id
    own = entries.c.subscription_id == subscription_id
    tagged = exists().where(entry_tags.c.entry_id == entries.c.id)
    unwanted = db.scalars(select(entries.c.id).where(own, entries.c.starred_at.is_(None), ~tagged)).all()
    remove_entries(db, user_id, unwanted)
    if db.scalar(select(exists().where(own))):
        db.execute(update(subscriptions).filter_by(id=subscription_id).values(removed=True, folder_id=None))
        # No longer part of the day's reading, and so of no count.
        db.execute(update(entries).where(own).values(skipped=True))
        settle_where(db, user_id, own)
    else:
        db.execute(delete(subscriptions).filter_by(id=subscription_id))
        delete_feed_if_unused(db, feed_id)
    delete_empty_folders(db, user_id)


def delete_feed_if_unused(db: Connection, feed_id: int) -> None:
    if db.scalar(select(exists().where(subscriptions.c.feed_id == feed_id))):
        return
    of_feed = items.c.feed_id == feed_id
    delete_unheld_items(db, db.scalars(select(items.c.id).where(of_feed)).all())
    # A user who has since moved to a feed of their own may still hold some of its items.
    db.execute(delete(feeds).where(feeds.c.id == feed_id, ~exists().where(of_feed)))


def _deliver_backlog(db: Connection, user_id: int, subscription_id: int, feed_id: int, now: datetime) -> None:
    """Hand over recent items that were stored for other users."""
    missing: dict[int, datetime] = dict(db.execute(_MISSING, {"user": user_id, "feed": feed_id}).all())
    deliver(db, [(user_id, subscription_id)], missing, now)
    screen_arrivals(db, feed_id, list(missing), now)
