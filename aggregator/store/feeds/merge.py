"""Bringing the followers of a feed that has moved to the feed already stored at its new address.

Items are never moved between feeds: any feed can redirect to another, and must not add to it that way.
"""

from sqlalchemy import Connection, delete, select, update

from aggregator.store.feeds.feeds import delete_feed_if_unused
from aggregator.store.feeds.folders import delete_empty_folders
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import entries
from aggregator.store.tables.rules import rules
from aggregator.store.tables.subscriptions import subscriptions

_COUNTS = ("unread_in_feed", "unread_in_folder", "unread_overall")


def fold_double_subscriptions(
    db: Connection, old_feed_id: int, new_feed_id: int, only_for: int | None = None
) -> bool:
    """Leave whoever follows both with one subscription and all their entries and rules.

    Returns whether the old feed still has subscriptions.
    """
    olds, news = (
        {row.user_id: row for row in db.execute(select(subscriptions).filter_by(feed_id=feed_id))}
        for feed_id in (old_feed_id, new_feed_id)
    )
    remains = bool(olds.keys() - news.keys())
    for user_id in olds.keys() & news.keys() & ({only_for} if only_for else olds.keys()):
        kept, dropped = sorted((news[user_id], olds[user_id]), key=lambda each: (each.removed, each.paused))
        remains |= kept.feed_id == old_feed_id
        for table in (entries, rules):
            db.execute(update(table).filter_by(subscription_id=dropped.id).values(subscription_id=kept.id))
        db.execute(
            update(subscriptions)
            .filter_by(id=kept.id)
            .values({name: subscriptions.c[name] + getattr(dropped, name) for name in _COUNTS})
            .values(title=kept.title or dropped.title, folder_id=kept.folder_id or dropped.folder_id)
            .values(private=kept.private or dropped.private)
        )
        db.execute(delete(subscriptions).filter_by(id=dropped.id))
        settle_where(db, user_id, entries.c.subscription_id == kept.id)
        delete_empty_folders(db, user_id)
    return remains


def move_subscriptions(db: Connection, old_feed_id: int, new_feed_id: int) -> None:
    """Nobody may follow both."""
    db.execute(update(subscriptions).filter_by(feed_id=old_feed_id).values(feed_id=new_feed_id))
    delete_feed_if_unused(db, old_feed_id)
