"""Where a reader goes after signing in or adding their first feeds."""

from aggregator.briefing.newcomers import starts_at_briefing
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.sidebar import sidebar_feeds


def landing_path(db: Connection, user_id: int) -> str:
    return "/briefing" if starts_at_briefing(db, user_id, sidebar_feeds(db, user_id)) else "/"
