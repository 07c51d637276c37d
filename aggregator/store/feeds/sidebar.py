"""The few facts about each feed that every page shows, in one narrow query."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.icons import feed_icons
from aggregator.store.tables.subscriptions import folders, subscriptions


class SidebarFeed(NamedTuple):
    id: int  # the subscription's
    title: str
    folder_id: int | None
    folder: str | None
    error: str | None
    icon_type: str | None
    unread_in_feed: int
    unread_in_folder: int
    unread_overall: int


_FEEDS = (
    select(
        subscriptions.c.id,
        SOURCE_TITLE,
        subscriptions.c.folder_id,
        folders.c.name,
        feeds.c.error,
        feed_icons.c.media_type,
        subscriptions.c.unread_in_feed,
        subscriptions.c.unread_in_folder,
        subscriptions.c.unread_overall,
    )
    .select_from(subscriptions.join(feeds).outerjoin(folders).outerjoin(feed_icons))
    .where(subscriptions.c.user_id == bindparam("user"), ~subscriptions.c.removed)
)


def sidebar_feeds(db: Connection, user_id: int) -> tuple[SidebarFeed, ...]:
    """In no particular order."""
    return tuple(map(SidebarFeed._make, db.execute(_FEEDS, {"user": user_id}).all()))
