"""Who is sent to the briefing without asking for it."""

from collections.abc import Sequence

from aggregator.store.briefing.unread import last_read_at
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.sidebar import SidebarFeed

_SCREENFUL, _FEEDS_THAT_FILL_A_SCREEN = 30, 4


def starts_at_briefing(db: Connection, user_id: int, feeds: Sequence[SidebarFeed]) -> bool:
    """A reader who has read nothing yet does, if more than a screenful is there or on its way."""
    if last_read_at(db, user_id):
        return False
    unread = sum(feed.unread_overall for feed in feeds)
    return unread > _SCREENFUL or (not unread and len(feeds) >= _FEEDS_THAT_FILL_A_SCREEN)
