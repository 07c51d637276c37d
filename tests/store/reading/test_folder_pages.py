from datetime import timedelta

import pytest
from sqlalchemy import text

from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.folding import StandingList
from aggregator.store.reading.views import View, list_stories
from aggregator.values import FeedItem
from tests.support.factory import NOON, store_and_deliver

MINUTE = timedelta(minutes=1)
_ROWS_READ = text(
    "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'entries'"
)


def folder_of(database, user, feed):
    with database.read() as db:
        return get_subscription(db, user.id, feed.id).folder_id


@pytest.mark.parametrize("oldest_first", [False, True])
def test_a_folders_pages_merge_its_feeds_in_order_for_its_user_alone(database, make, oldest_first):
    alice, bob = make.user(), make.user()
    busy, quiet, elsewhere = (make.feed(alice, folder=name) for name in ("Town", "Town", "Sport"))
    turns = [busy] * 5 + [quiet, busy, quiet] + [busy] * 3
    stories = [make.item(feed, published=NOON + number // 2 * MINUTE) for number, feed in enumerate(turns)]
    make.item(elsewhere)
    view = View(folder_id=folder_of(database, alice, busy), oldest_first=oldest_first)

    with database.read() as db:
        pages = [list_stories(db, alice.id, view, limit=3)]
        while pages[-1].next:
            pages.append(list_stories(db, alice.id, view, pages[-1].next, limit=3))
        assert list_stories(db, bob.id, view).stories == []

    assert [story.id for page in pages for story in page.stories] == stories[:: 1 if oldest_first else -1]


@pytest.mark.postgresql_only
def test_a_folders_page_reads_only_the_first_entries_of_each_feed(database, make):
    alice = make.user()
    feeds = [make.feed(alice, folder="Town") for _ in range(2)]
    items = [FeedItem(f"Notice {number}", published=NOON - number * MINUTE) for number in range(1000)]
    with database.write() as db:
        for feed in feeds:
            store_and_deliver(db, feed.feed_id, items, NOON)
        db.execute(text("ANALYZE"))
    folder_id = folder_of(database, alice, feeds[0])

    with database.read() as db:
        for page in (
            lambda: list_stories(db, alice.id, View("all", folder_id), limit=3).stories,
            lambda: StandingList(db, alice.id, View("unread", folder_id), None).page(None, (), limit=3)[0],
        ):
            before = db.scalar(_ROWS_READ)
            assert len(page()) == 3
            assert db.scalar(_ROWS_READ) - before < 200
