from datetime import timedelta

import pytest

from aggregator.errors import InputError, NotFoundError
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.store.reading.stories import get_story
from aggregator.store.reading.views import Cursor, View, list_stories
from tests.support.factory import NOON

HOUR = timedelta(hours=1)


def listed(database, user, **view):
    with database.read() as db:
        return [story.id for story in list_stories(db, user.id, View(**view)).stories]


def test_a_story_is_listed_once_in_every_place_that_carries_it(database, make):
    alice = make.user()
    first, second = make.feed(alice, folder="World"), make.feed(alice, folder="World")
    third = make.feed(alice, folder="Local")
    story = make.story(alice, make.item(first), make.item(first), make.item(second), make.item(third))

    with database.read() as db:
        folders = [get_subscription(db, alice.id, feed.id).folder_id for feed in (first, third)]
    places = [{}, *({"folder_id": key} for key in folders)]
    places += [{"subscription_id": feed.id} for feed in (first, second, third)]
    assert [listed(database, alice, **place) for place in places] == [[story]] * 6


@pytest.mark.parametrize("oldest_first", [False, True])
def test_paging_skips_and_repeats_nothing_while_stories_are_marked(database, make, oldest_first):
    alice = make.user()
    feed = make.feed(alice)
    stories = [make.item(feed, published=NOON + number // 3 * HOUR) for number in range(10)]

    seen, after = [], None
    while True:
        with database.write() as db:
            page = list_stories(db, alice.id, View(oldest_first=oldest_first), after, limit=4)
            mark_stories_read(db, alice.id, [story.id for story in page.stories[::2]], NOON)
        seen += [story.id for story in page.stories]
        if page.next is None:
            break
        after = Cursor.parse(str(page.next))

    assert seen == (stories if oldest_first else stories[::-1])


@pytest.mark.parametrize("text", ["", "x", "1_2_3", f"{10**30}_1"])
def test_a_made_up_cursor_is_refused(text):
    with pytest.raises(InputError):
        Cursor.parse(text)


def test_history_lists_each_story_once_by_its_last_reading(database, make):
    alice = make.user()
    feed = make.feed(alice)
    first, second = make.item(feed), make.item(feed)
    with database.write() as db:
        mark_stories_read(db, alice.id, [first], NOON)
        mark_stories_read(db, alice.id, [second], NOON + HOUR)
    make.story(alice, first, make.item(feed))
    with database.write() as db:
        mark_stories_read(db, alice.id, [first], NOON + 2 * HOUR)

    assert listed(database, alice, state="history") == [first, second]


def test_a_star_on_any_entry_lists_the_story_as_starred(database, make):
    alice = make.user()
    feed = make.feed(alice)
    members = [make.item(feed) for _ in range(3)]
    story = make.story(alice, *members)
    make.item(feed)
    with database.write() as db:
        star_entries(db, alice.id, members[1:], NOON)

    assert listed(database, alice, state="starred") == [story]


def test_an_id_that_was_merged_away_finds_its_story(database, make):
    alice = make.user()
    feed = make.feed(alice)
    first, second = make.item(feed), make.item(feed)
    make.story(alice, first, second)

    with database.read() as db:
        assert get_story(db, alice.id, second).id == first


def test_another_users_stories_and_feeds_cannot_be_reached(database, make):
    alice, bob = make.user(), make.user()
    feed = make.feed(alice, folder="Private")
    story = make.item(feed)

    with database.write() as db:
        folder_id = get_subscription(db, alice.id, feed.id).folder_id
        assert mark_stories_read(db, bob.id, [story], NOON) == 0
        star_entries(db, bob.id, [story], NOON)
        assert not get_story(db, alice.id, story).starred
        for key in (story, 10**30):
            with pytest.raises(NotFoundError):
                get_story(db, bob.id, key)
    assert listed(database, bob, subscription_id=feed.id) == listed(database, bob, folder_id=folder_id) == []
