"""Who lets their feeds be suggested to other readers, and what they follow."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.discovery import contributors
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import SHARED, feeds
from aggregator.store.tables.subscriptions import subscriptions


class Follow(NamedTuple):
    """A subscription, without any word that its user chose."""

    id: int
    user_id: int
    paused: bool
    private: bool  # as its user marked it
    url: str
    title: str
    site_url: str
    is_public: bool  # it was read as anyone could read it, and is stored for all its followers
    starred: bool  # one of its entries is


def has_consented(db: Connection, user_id: int) -> bool:
    return db.scalar(select(contributors.c.user_id).filter_by(user_id=user_id)) is not None


def set_consent(db: Connection, user_id: int, consent: bool) -> None:
    db.execute(delete(contributors).filter_by(user_id=user_id))
    if consent:
        db.execute(insert(contributors).values(user_id=user_id))


def set_private(db: Connection, user_id: int, subscription_ids: Iterable[int], private: bool) -> None:
    own = update(subscriptions).filter_by(user_id=user_id).values(private=private)
    for batch in id_batches(subscription_ids):
        db.execute(own.where(subscriptions.c.id.in_(batch)))


def contributed(db: Connection) -> list[Follow]:
    consenting = select(contributors.c.user_id)
    return _follows(db, subscriptions.c.user_id.in_(consenting), entries.c.user_id.in_(consenting))


def own_follows(db: Connection, user_id: int) -> list[Follow]:
    return _follows(db, subscriptions.c.user_id == user_id, entries.c.user_id == user_id)


def _follows(db: Connection, whose: ColumnElement[bool], whose_stars: ColumnElement[bool]) -> list[Follow]:
    starred = select(entries.c.subscription_id).where(whose_stars, entries.c.starred_at.is_not(None))
    is_public = and_(
        feeds.c.owner_id == SHARED,
        feeds.c.access.is_(None),
        feeds.c.succeeded_at.is_not(None),
        ~feeds.c.is_private,
        ~feeds.c.retired,
    )
    found = select(
        *subscriptions.c["id", "user_id", "paused", "private"],
        *feeds.c["url", "title", "site_url"],
        is_public,
        subscriptions.c.id.in_(starred),
    )
    rows = db.execute(found.join_from(subscriptions, feeds).where(whose, ~subscriptions.c.removed))
    return list(map(Follow._make, rows))
