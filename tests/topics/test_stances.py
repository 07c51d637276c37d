from datetime import timedelta

import pytest

from aggregator.store.grouping.members import mark_placed
from aggregator.store.items.entries import remove_entries
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from aggregator.store.reading.views import View, list_stories
from aggregator.store.topics.queue import mark_judged
from aggregator.store.topics.stances import drop_dead_stances, stances
from aggregator.topics.membership import merge_topics
from aggregator.topics.moves import move_in, move_out, undo_move
from aggregator.topics.stances import set_stance
from aggregator.values.topics import Stance
from tests.support.affairs import QUAKE, TRIAL
from tests.support.factory import NOON

MUTED, FOLLOWED = Stance.MUTED, Stance.FOLLOWED


def unread(room):
    return sorted(story.id for story in room.do(list_stories, View()).stories)


def settled_topic(room, size, stance=None):
    """Returns its stories. The first one's id is the topic's."""
    feed = room.make.feed(room.user)
    stories = [room.make.item(feed) for _ in range(size)]
    room.make.topic(room.user, *stories)
    with room.database.write() as db:
        mark_placed(db, stories)
        mark_judged(db, stories)
    room.do(set_stance, stories[0], stance, NOON)
    return stories


def test_a_mute_holds_for_later_stories_and_for_no_other_affair(room):
    first, _ = room.arrive(*QUAKE[:2])
    room.do(set_stance, first, MUTED, NOON)

    later = room.arrive(*QUAKE[2:4], start=NOON + timedelta(hours=160))
    trial = room.arrive(TRIAL[0], start=NOON + timedelta(hours=200))

    assert unread(room) == trial
    assert {room.topic_id(each) for each in later} == {room.topic_id(first)}


def test_unmuting_brings_back_only_what_the_topics_mute_had_taken(room):
    new, read, muted = settled_topic(room, 3)
    room.do(mark_stories_read, [read], NOON)
    room.do(mute_stories, [muted])

    assert room.do(set_stance, new, MUTED, NOON) is None
    assert unread(room) == []
    assert room.do(set_stance, new, FOLLOWED, NOON) is MUTED
    assert unread(room) == [new]


def test_a_mute_holds_when_most_of_its_stories_gain_reports(room):
    stories = settled_topic(room, 3, MUTED)
    feed = room.make.feed(room.user)
    reports = [room.make.item(feed) for _ in stories[1:]]

    room.do(merge_topics, dict.fromkeys(reports, stories[0]))
    room.make.story(room.user, stories[1], room.make.item(feed))

    assert (room.do(stances), unread(room)) == ({stories[0]: MUTED}, [])


@pytest.mark.parametrize("muted_keeps_its_id", [False, True])
@pytest.mark.parametrize(
    ("muted_size", "other_size", "other_stance", "outcome"),
    [(3, 2, None, MUTED), (2, 3, None, None), (3, 1, FOLLOWED, FOLLOWED), (1, 3, MUTED, MUTED)],
)
def test_a_merger_never_silences_a_larger_or_a_followed_affair(
    room, muted_size, other_size, other_stance, outcome, muted_keeps_its_id
):
    muted, other = settled_topic(room, muted_size, MUTED), settled_topic(room, other_size, other_stance)
    kept, gone = (muted[0], other[0]) if muted_keeps_its_id else (other[0], muted[0])

    room.do(merge_topics, {gone: kept})

    assert room.do(stances) == ({kept: outcome} if outcome else {})
    assert unread(room) == ([] if outcome is MUTED else other)


def test_a_flood_of_new_stories_does_not_end_a_mute(room):
    (muted,) = settled_topic(room, 1, MUTED)
    feed = room.make.feed(room.user)
    flood = room.make.topic(room.user, *(room.make.item(feed) for _ in range(4)))

    room.do(merge_topics, {muted: flood})

    assert (room.do(stances), unread(room)) == ({flood: MUTED}, [])


def test_a_moved_story_is_muted_only_while_it_is_in_the_muted_topic(room):
    muted, (alone,) = settled_topic(room, 2, MUTED), settled_topic(room, 1)

    move = room.do(move_in, alone, muted[0], NOON)
    assert unread(room) == []
    room.do(undo_move, move)
    room.do(move_out, muted[1], NOON)

    assert unread(room) == [muted[1], alone]


def test_a_stance_goes_with_the_last_story(room):
    gone, kept = settled_topic(room, 1, MUTED), settled_topic(room, 1, FOLLOWED)

    room.do(remove_entries, gone)
    with room.database.write() as db:
        drop_dead_stances(db)

    assert room.do(stances) == {kept[0]: FOLLOWED}
