from datetime import timedelta
from threading import Event

from sqlalchemy import insert

from aggregator.library.prune import prune
from aggregator.settings import RetentionSettings
from aggregator.store.items import retention
from aggregator.store.reading.read_state import mark_stories_read, star_entries, unread_in_view
from aggregator.store.reading.stories import every_story
from aggregator.store.reading.views import View
from aggregator.store.tables.entries import entry_tags
from tests.support.factory import NOON

LONG_AGO = NOON - timedelta(days=91)


def titles(database, user):
    with database.read() as db:
        return sorted(entry.title for story in every_story(db, user.id) for entry in story.entries)


def read_everything(database, user):
    with database.write() as db:
        mark_stories_read(db, user.id, unread_in_view(db, user.id, View()), NOON)


def test_only_read_stories_that_arrived_long_ago_are_removed(database, settings, make, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    alice = make.user()
    feed = make.feed(alice)
    starred, tagged, growing = (
        make.item(feed, name, published=LONG_AGO) for name in ("Star", "Tag", "Grows")
    )
    for _ in range(3):
        make.item(feed, "Expired", published=LONG_AGO)
    make.item(feed, "Old but new here", published=LONG_AGO, arrived=NOON)
    make.story(alice, growing, make.item(feed, "Grows again"))
    read_everything(database, alice)
    make.item(feed, "Unread", published=LONG_AGO)
    with database.write() as db:
        star_entries(db, alice.id, [starred], NOON)
        db.execute(insert(entry_tags).values(entry_id=tagged, user_id=alice.id, tag="keep"))

    assert prune(database, settings, NOON, Event()) == 3
    assert titles(database, alice) == ["Grows", "Grows again", "Old but new here", "Star", "Tag", "Unread"]


def test_an_item_and_its_index_entry_last_until_every_user_is_done_with_it(database, settings, make):
    alice, bob = make.user(), make.user()
    make.feed(bob, "https://paper.example.org/feed")
    old = make.item(make.feed(alice, "https://paper.example.org/feed"), "Quince", published=LONG_AGO)
    read_everything(database, alice)
    assert prune(database, settings, NOON, Event()) == 0
    assert (titles(database, alice), titles(database, bob)) == ([], ["Quince"])

    read_everything(database, bob)
    assert prune(database, settings, NOON, Event()) == 1
    with database.read() as db:
        index = "item_search('quince')" if database.path else "item_search"
        assert db.exec_driver_sql(f"SELECT count(*) FROM {index}").scalar() == 0
    assert make.item(make.feed(alice)) > old


def test_zero_days_keeps_everything(database, settings, make):
    alice = make.user()
    make.item(make.feed(alice), "Kept", published=LONG_AGO)
    read_everything(database, alice)

    prune(database, settings.model_copy(update={"retention": RetentionSettings(days=0)}), NOON, Event())

    assert titles(database, alice) == ["Kept"]
