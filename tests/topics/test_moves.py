from datetime import timedelta

import pytest

from aggregator.errors import InputError, NotFoundError
from aggregator.store.grouping.scoring import queue_all_for_scoring
from aggregator.topics.moves import move_in, move_out, undo_move
from aggregator.topics.reasons import explain_topic
from tests.support.affairs import QUAKE, TRIAL
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR


def regrouped(room):
    with room.database.write() as db:
        queue_all_for_scoring(db, None)
    return room.topics()


def test_a_story_moved_out_stays_out_and_the_topic_keeps_its_id(room):
    founder, *rest = room.arrive(*QUAKE[:3])
    move = room.do(move_out, founder, NOON)
    rest += room.arrive(QUAKE[3], start=NOON + timedelta(days=10))
    assert regrouped(room) == [[founder], rest]
    assert room.story(rest[0]).topic_id == room.topic_id(founder) == founder
    alone = room.story(founder).topic_id

    assert room.do(undo_move, move) == founder
    assert room.topics() == [[founder, *rest]]
    assert room.topic_id(alone) == founder


def test_a_story_moved_in_stays_in_until_that_is_undone(room):
    choir, *quake = room.arrive(CHOIR, *QUAKE[:2])
    move = room.do(move_in, choir, quake[1], NOON)
    assert regrouped(room) == [[choir, *quake]]
    reasons = room.do(explain_topic, [room.story(key) for key in (choir, *quake)])
    assert reasons.by_story[choir] == "You moved it here."

    room.do(undo_move, move)
    assert room.topics() == [[choir], quake]
    assert room.story(choir).topic_id == choir


def test_the_topic_that_a_story_was_moved_from_does_not_follow_it(room):
    ids = room.arrive(*TRIAL, *QUAKE[:3])
    move = room.do(move_in, ids[2], ids[0], NOON)
    assert regrouped(room) == [ids[:3], ids[3:]]
    room.do(undo_move, move)
    assert room.topics() == [ids[:2], ids[2:]]


def test_undoing_an_earlier_move_leaves_the_later_one(room):
    choir, *quake = room.arrive(CHOIR, *QUAKE[:3])
    earlier = room.do(move_out, quake[2], NOON)
    room.do(move_in, quake[2], choir, NOON)
    room.do(undo_move, earlier)
    assert [room.story(key).topic_id for key in quake] == [quake[0], quake[0], choir]


def test_moves_that_mean_nothing_or_are_another_users_are_refused(room, make):
    choir, *quake = room.arrive(CHOIR, *QUAKE[:2])
    bob = make.user("bob")
    his = make.item(make.feed(bob))
    with pytest.raises(InputError, match="already stands alone"):
        room.do(move_out, choir, NOON)
    with pytest.raises(InputError, match="already in that topic"):
        room.do(move_in, *quake, NOON)
    move = room.do(move_out, quake[1], NOON)
    for action, *arguments in ((move_in, his, choir, NOON), (move_out, quake[0], NOON), (undo_move, move)):
        with pytest.raises(NotFoundError):
            room.do(action, *arguments, user=bob)
