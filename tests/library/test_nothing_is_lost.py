import pytest

from aggregator.library.editing import change_subscription, rename_folder, unsubscribe
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.read_state import star_entries
from tests.support.factory import NOON


def test_paused_feed_that_is_left_and_followed_again_runs(make, database):
    user = make.user()
    feed = make.feed(user, "https://bugle.example.org/feed")
    entry = make.item(feed)
    with database.write() as db:
        star_entries(db, user.id, [entry], NOON)
        change_subscription(db, user.id, feed.id, NOON, paused=True)
        unsubscribe(db, user.id, feed.id)

    again = make.feed(user, "https://bugle.example.org/feed")

    with database.read() as db:
        assert not get_subscription(db, user.id, again.id).paused


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("News", ["News", "News/B", "News/B/C", "AB"]),
        ("A/B", ["A/B", "A/B/B", "A/B/B/C", "AB"]),
        ("AB", ["AB", "AB/B", "AB/B/C", "AB"]),
        ("", [None, "B", "B/C", "AB"]),
    ],
)
def test_subfolders_follow_a_renamed_folder(name, expected, make, database):
    user = make.user()
    feeds = [make.feed(user, folder=folder) for folder in ("A", "A/B", "A/B/C", "AB")]

    with database.write() as db:
        rename_folder(db, user.id, get_subscription(db, user.id, feeds[0].id).folder_id, name, NOON)
        assert [get_subscription(db, user.id, feed.id).folder for feed in feeds] == expected
