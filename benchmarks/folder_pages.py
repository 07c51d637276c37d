"""What a folder's first page costs on PostgreSQL as the folder grows tenfold.

python -m benchmarks.folder_pages
"""

import statistics
import time
from contextlib import closing
from datetime import timedelta

from sqlalchemy import text

from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.views import View, list_stories
from aggregator.values import FeedItem
from tests.support.factory import NOON, Factory, store_and_deliver
from tests.support.postgres import Cluster

FEEDS = 50
SIZES = 10_000, 100_000
ROWS_READ = text(
    "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'entries'"
)


def fill(database, feeds, numbers):
    with database.write() as db:
        for place, feed in enumerate(feeds):
            own = numbers[place :: len(feeds)]
            items = [FeedItem(f"Notice {each}", published=NOON - timedelta(minutes=each)) for each in own]
            store_and_deliver(db, feed.feed_id, items, NOON)
        db.execute(text("ANALYZE"))


def measure(database, user_id, view):
    """The median time in milliseconds, and the entries that PostgreSQL read."""
    times = []
    for _ in range(101):
        with database.read() as db:
            before, began = db.scalar(ROWS_READ), time.perf_counter()
            assert list_stories(db, user_id, view).stories
            times.append(time.perf_counter() - began)
            rows = db.scalar(ROWS_READ) - before
    return 1000 * statistics.median(times), rows


def main():
    with (
        Cluster(durable=True) as cluster,
        cluster.database() as url,
        closing(Database(Settings(database_url=url))) as database,
    ):
        make = Factory(database)
        user = make.user()
        feeds = [make.feed(user, folder="News") for _ in range(FEEDS)]
        with database.read() as db:
            folder_id = get_subscription(db, user.id, feeds[0].id).folder_id
        for stored, size in zip((0, *SIZES), SIZES, strict=False):
            fill(database, feeds, range(stored, size))
            for state in ("unread", "all"):
                milliseconds, rows = measure(database, user.id, View(state, folder_id))
                print(f"{size:7,} entries, {state:6}: {milliseconds:5.1f} ms, {rows:,} rows read")


if __name__ == "__main__":
    main()
