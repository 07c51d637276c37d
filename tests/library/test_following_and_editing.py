from sqlalchemy import func, select

from aggregator.library.access import set_access
from aggregator.library.editing import change_subscription, rename_folder, unsubscribe
from aggregator.store.feeds.subscriptions import by_folder, get_subscription, list_subscriptions
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.store.reading.stories import every_story
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from tests.support.factory import NOON

URL = "https://paper.example.org/feed"


def titles(database, user):
    with database.read() as db:
        return sorted(entry.title for story in every_story(db, user.id) for entry in story.entries)


def rows(database, table):
    with database.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def test_a_second_follower_shares_the_stored_feed_and_gets_its_items(database, make):
    alice, bob = make.user(), make.user()
    make.item(make.feed(alice, URL), "Early")
    make.item(make.feed(bob, URL), "Late")

    assert titles(database, alice) == titles(database, bob) == ["Early", "Late"]
    assert (rows(database, feeds), rows(database, items)) == (1, 2)


def test_what_credentials_fetch_reaches_their_owner_alone(database, make):
    alice, bob, carol = make.user(), make.user(), make.user()
    shared = make.feed(alice, URL)
    make.feed(bob, URL)
    with database.write() as db:
        private = shared._replace(feed_id=set_access(db, alice.id, shared.id, {"username": "alice"}, NOON))
    make.item(private, "For subscribers")
    make.feed(carol, URL)

    assert [titles(database, user) for user in (alice, bob, carol)] == [["For subscribers"], [], []]


def test_unsubscribing_keeps_stars_and_resubscribing_repeats_nothing(database, make):
    alice = make.user()
    feed = make.feed(alice, URL)
    make.item(feed, "Plain")
    starred = make.item(feed, "Starred")
    with database.write() as db:
        star_entries(db, alice.id, [starred], NOON)
        unsubscribe(db, alice.id, feed.id)
        assert list_subscriptions(db, alice.id) == []
    assert titles(database, alice) == ["Starred"]

    assert make.feed(alice, URL).is_new
    assert titles(database, alice) == ["Plain", "Starred"]


def test_a_feed_that_nobody_needs_is_deleted(database, make):
    alice = make.user()
    feed = make.feed(alice)
    make.item(feed)
    with database.write() as db:
        unsubscribe(db, alice.id, feed.id)

    assert (rows(database, feeds), rows(database, items)) == (0, 0)


def test_a_story_stays_read_when_the_feed_it_was_read_in_goes(database, make):
    alice = make.user()
    leaving, staying = make.feed(alice), make.feed(alice)
    read, late = make.item(leaving), make.item(staying)
    with database.write() as db:
        mark_stories_read(db, alice.id, [read], NOON)
    make.story(alice, read, late)

    with database.write() as db:
        unsubscribe(db, alice.id, leaving.id)
        assert [(story.id, story.unread) for story in every_story(db, alice.id)] == [(late, False)]


def test_a_paused_feed_brings_nothing_until_it_is_resumed(database, make):
    alice, bob = make.user(), make.user()
    paused, followed = make.feed(alice, URL), make.feed(bob, URL)
    with database.write() as db:
        change_subscription(db, alice.id, paused.id, NOON, paused=True)
    make.item(followed, "Meanwhile")
    assert titles(database, alice) == []

    with database.write() as db:
        change_subscription(db, alice.id, paused.id, NOON, paused=False)
    assert titles(database, alice) == ["Meanwhile"]


def test_renaming_a_folder_onto_another_merges_them(database, make):
    alice = make.user()
    first, second = make.feed(alice, folder="A"), make.feed(alice, folder="B")
    make.story(alice, make.item(first), make.item(second))

    with database.write() as db:
        rename_folder(db, alice.id, get_subscription(db, alice.id, first.id).folder_id, "B", NOON)
        (folder,) = by_folder(list_subscriptions(db, alice.id))
    assert (folder.name, len(folder.subscriptions), folder.unread) == ("B", 2, 1)


def test_a_very_long_folder_name_is_cut_short(database, make):
    alice = make.user()
    name = "".join(chr(0x4E00 + number * 7919 % 20_000) for number in range(3000))
    feed = make.feed(alice, folder=name)

    with database.read() as db:
        assert get_subscription(db, alice.id, feed.id).folder == name[:500]
