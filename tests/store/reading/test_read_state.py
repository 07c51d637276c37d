from dataclasses import replace
from datetime import timedelta

import pytest

from aggregator.store.accounts.users import save_preferences
from aggregator.store.items.entries import Placement, assign_stories
from aggregator.store.reading import read_state
from aggregator.store.reading.markings import KEPT, undo_marking, undoable
from aggregator.store.reading.stories import get_story, newest_entry_id
from aggregator.store.reading.views import View, list_stories
from tests.support.factory import NOON

LATER = NOON + timedelta(minutes=1)


@pytest.fixture
def alice(make):
    return make.user()


@pytest.fixture
def feed(make, alice):
    return make.feed(alice)


def unread(db, user):
    return sorted(story.id for story in list_stories(db, user.id, View()).stories)


def test_a_report_that_joins_a_read_story_is_late_and_not_unread(database, make, alice, feed):
    first = make.item(feed)
    with database.write() as db:
        read_state.mark_stories_read(db, alice.id, [first], NOON)
    second = make.item(feed)
    make.story(alice, first, second)

    with database.write() as db:
        assert unread(db, alice) == []
        assert [entry.id for entry in get_story(db, alice.id, first).late] == [second]
        save_preferences(db, alice.id, replace(alice.preferences, resurface=True))
        assert unread(db, alice) == [first]
        read_state.mute_stories(db, alice.id, [first])
        assert unread(db, alice) == []


def test_a_split_unreads_only_what_the_reader_was_never_shown(database, make, alice, feed):
    first, second, third = (make.item(feed) for _ in range(3))
    make.story(alice, first, second, third)

    with database.write() as db:
        read_state.mark_stories_read(db, alice.id, [first], NOON, shown_up_to=second)
        assign_stories(db, alice.id, [{each: Placement()} for each in (first, second, third)])
        assert unread(db, alice) == [third]


def test_marking_all_spares_later_arrivals_and_undo_spares_earlier_reading(database, make, alice, feed):
    read_before, shown = make.item(feed), make.item(feed)
    with database.write() as db:
        read_state.mark_stories_read(db, alice.id, [read_before], NOON)
        shown_up_to = newest_entry_id(db, alice.id)
    arrived_later = make.item(feed, published=NOON - timedelta(days=1))

    with database.write() as db:
        listed = read_state.unread_in_view(db, alice.id, View(), shown_up_to)
        with undoable(db, alice.id, listed, LATER) as marking:
            read_state.mark_stories_read(db, alice.id, listed, LATER, shown_up_to)
        assert marking.stories == 1
        assert unread(db, alice) == [arrived_later]
        assert undo_marking(db, alice.id, LATER) == 1
        assert unread(db, alice) == [shown, arrived_later]


def test_undo_puts_back_the_time_of_reading_and_the_muting(database, make, alice, feed):
    story = make.story(alice, make.item(feed), make.item(feed))
    with database.write() as db:
        read_state.mark_stories_read(db, alice.id, [story], NOON, shown_up_to=story)
        read_state.mute_stories(db, alice.id, [story])
        before = get_story(db, alice.id, story)
        with undoable(db, alice.id, [story], LATER):
            read_state.mark_stories_unread(db, alice.id, [story])

        assert [undo_marking(db, alice.id, LATER) for _ in range(2)] == [1, 0]
        assert get_story(db, alice.id, story) == before


def test_undo_spares_what_was_read_again_since(database, make, alice, feed):
    both = slip, read_again = make.item(feed), make.item(feed)
    with database.write() as db:
        with undoable(db, alice.id, both, NOON):
            read_state.mark_stories_read(db, alice.id, both, NOON)
        read_state.mark_stories_unread(db, alice.id, [read_again])
        read_state.mark_stories_read(db, alice.id, [read_again], LATER)

        undo_marking(db, alice.id, NOON)
        assert unread(db, alice) == [slip]


def test_only_the_latest_markings_are_kept(database, make, alice, feed):
    story = make.item(feed)
    times = [NOON + timedelta(seconds=n) for n in range(KEPT + 1)]
    with database.write() as db:
        for n, time in enumerate(times):
            with undoable(db, alice.id, [story], time):
                read_state.mute_stories(db, alice.id, [story], n % 2 == 0)

        assert [undo_marking(db, alice.id, time) for time in reversed(times)] == [1] * KEPT + [0]


def test_reading_is_per_user(database, make, alice):
    bob = make.user()
    feed = make.feed(alice, "https://paper.example.org/feed")
    make.feed(bob, "https://paper.example.org/feed")
    story = make.item(feed)

    with database.write() as db:
        read_state.mark_stories_read(db, alice.id, [story], NOON)
        assert (len(unread(db, alice)), len(unread(db, bob))) == (0, 1)
