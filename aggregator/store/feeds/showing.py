"""How much of each feed and folder reaches Unread, and how much each feed brings."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import possible_id
from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import IN_UNREAD_STORY, Heads, entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import SHOWING, folders, subscriptions
from aggregator.values import Showing


class Volume(NamedTuple):
    stories: int
    earliest: datetime | None


_VOLUME = (
    entries.c.subscription_id == bindparam("feed"),
    entries.c.story_at >= bindparam("since"),
    entries.c.heads >= Heads.FEED.value,
)
_COUNTED = select(func.count(), func.min(entries.c.story_at)).where(*_VOLUME)
_other = entries.alias()
_SHARED = select(func.count()).where(
    *_VOLUME,
    exists().where(
        _other.c.story_id == entries.c.story_id, _other.c.subscription_id != entries.c.subscription_id
    ),
)
_FULLEST = (
    select(subscriptions.c.id, SOURCE_TITLE)
    .select_from(subscriptions.join(feeds).outerjoin(folders))
    .where(subscriptions.c.user_id == bindparam("user"), SHOWING.is_(None))
    .where(subscriptions.c.unread_overall >= bindparam("least"))
    .order_by(subscriptions.c.unread_overall.desc(), subscriptions.c.id)
    .limit(1)
)


def set_feed_showing(db: Connection, user_id: int, subscription_id: int, showing: Showing) -> None:
    own = update(subscriptions).filter_by(user_id=user_id, id=possible_id(subscription_id), removed=False)
    if not db.execute(own.values(showing=showing.value)).rowcount:
        raise NotFoundError("You follow no such feed.")
    settle_where(db, user_id, (entries.c.subscription_id == subscription_id) & IN_UNREAD_STORY)


def set_folder_showing(db: Connection, user_id: int, folder_id: int, showing: Showing) -> None:
    """For all of its feeds, and those that join it."""
    own = update(folders).filter_by(user_id=user_id, id=possible_id(folder_id))
    if not db.execute(own.values(showing=showing.value)).rowcount:
        raise NotFoundError("You have no such folder.")
    within = update(subscriptions).filter_by(user_id=user_id, folder_id=folder_id).values(showing=None)
    members = db.scalars(within.returning(subscriptions.c.id)).all()
    settle_where(db, user_id, entries.c.subscription_id.in_(members) & IN_UNREAD_STORY)


def volume(db: Connection, subscription_id: int, since: datetime) -> Volume:
    return Volume(*db.execute(_COUNTED, {"feed": subscription_id, "since": since}).one())


def count_shared(db: Connection, subscription_id: int, since: datetime) -> int:
    """How many of a feed's stories another of the user's feeds has too."""
    return db.scalar(_SHARED, {"feed": subscription_id, "since": since}) or 0


def fullest_feed(db: Connection, user_id: int, least: int) -> tuple[int, str] | None:
    """The id and title of the feed with most in Unread, among those that the user has made no choice for."""
    row = db.execute(_FULLEST, {"user": user_id, "least": least}).first()
    return (row[0], row[1]) if row else None
