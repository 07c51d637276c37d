"""Feeds' icons, and how far a request for a feed's pictures may reach."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, exists, insert, literal, or_, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import possible_id
from aggregator.store.tables.base import Time
from aggregator.store.tables.feeds import IS_ON_THE_WEB, feeds
from aggregator.store.tables.icons import feed_icons
from aggregator.store.tables.subscriptions import subscriptions


class Publisher(NamedTuple):
    feed_id: int
    feed_url: str
    site_url: str
    icon_url: str
    is_private: bool
    access: dict[str, str] | None


_PUBLISHERS = select(
    feeds.c.id, feeds.c.url, feeds.c.site_url, feeds.c.icon_url, feeds.c.is_private, feeds.c.access
)


def get_publisher(db: Connection, user_id: int, subscription_id: int) -> Publisher:
    own = _PUBLISHERS.join(subscriptions).where(
        subscriptions.c.user_id == user_id, subscriptions.c.id == possible_id(subscription_id)
    )
    for row in db.execute(own):
        return Publisher._make(row)
    raise NotFoundError("You follow no such feed.")


def icons_due(db: Connection, now: datetime, limit: int) -> list[Publisher]:
    """Feeds that are followed, answered their last poll, and have had no recent look for an icon."""
    followed = exists().where(
        subscriptions.c.feed_id == feeds.c.id, ~subscriptions.c.removed, ~subscriptions.c.paused
    )
    due = _PUBLISHERS.outerjoin(feed_icons).where(
        or_(feed_icons.c.next_check_at.is_(None), feed_icons.c.next_check_at <= now),
        feeds.c.succeeded_at.is_not(None),
        feeds.c.error.is_(None),
        IS_ON_THE_WEB,
        followed,
    )
    return list(map(Publisher._make, db.execute(due.order_by(feeds.c.id).limit(limit))))


def postpone_icon(db: Connection, feed_id: int, until: datetime) -> None:
    if not db.execute(update(feed_icons).filter_by(feed_id=feed_id).values(next_check_at=until)).rowcount:
        feed = select(feeds.c.id, literal(until, Time)).where(feeds.c.id == feed_id)
        db.execute(insert(feed_icons).from_select(["feed_id", "next_check_at"], feed))


def save_icon(db: Connection, feed_id: int, media_type: str, image: bytes, until: datetime) -> None:
    values = {"media_type": media_type, "image": image, "next_check_at": until}
    db.execute(update(feed_icons).filter_by(feed_id=feed_id).values(values))


def load_icon(db: Connection, feed_id: int) -> tuple[str, bytes]:
    stored = select(feed_icons.c.media_type, feed_icons.c.image).filter_by(feed_id=feed_id)
    for media_type, image in db.execute(stored.where(feed_icons.c.media_type.is_not(None))):
        return media_type, image
    raise NotFoundError("This feed has no icon.")
