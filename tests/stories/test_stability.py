from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import select, update

from aggregator.evaluation.replay import replayed_stories
from aggregator.grouping.copies import finding
from aggregator.grouping.linkage import READ_MARGIN, THRESHOLDS
from aggregator.store.grouping.members import queue_items_for_forming
from aggregator.store.grouping.scoring import count_waiting, queue_all_for_scoring
from aggregator.store.reading.read_state import mark_stories_read, mute_stories
from aggregator.store.tables.items import items
from aggregator.store.tables.pairs import pairs
from aggregator.stories import forming, score_items
from aggregator.stories.corrections import separate, undo
from aggregator.stories.reasons import story_reasons
from aggregator.values import Strictness
from tests.support.big_story import outlets
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom

BALANCED = THRESHOLDS[Strictness.BALANCED]


@pytest.fixture
def room(database, settings, make):
    return ReadingRoom(database, settings, make)


def do(room, action, *arguments):
    with room.database.write() as db:
        return action(db, room.user.id, *arguments)


def set_scores(room, score, *conditions):
    """As a later poll might. Without evidence, which is not kept for low scores."""
    with room.database.write() as db:
        db.execute(update(pairs).where(*conditions).values(score=score, evidence=b""))
        queue_items_for_forming(db, db.scalars(select(items.c.id)).all())


def reasons(room, entry_id, user=None):
    with room.database.read() as db:
        return story_reasons(db, room.story(entry_id, user))


def test_a_story_outlasts_a_fall_in_its_scores_until_the_reader_asks_anew(room):
    ids = list(map(room.publish, FERRY))
    room.group()
    set_scores(room, BALANCED - 0.1)
    assert room.grouped() == [ids]
    assert sum("as a whole" in each.sentence for each in reasons(room, ids[0]).values()) == 2
    do(room, undo, do(room, separate, ids[2], NOON))
    assert room.stories() == [ids]
    room.prefer(strictness=Strictness.STRICT)
    assert room.grouped() == [[each] for each in ids]


@pytest.mark.parametrize("silence", [(mark_stories_read, NOON), (mute_stories, True)])
def test_a_late_report_that_parts_stays_read_and_hides_nothing(room, silence):
    first = room.publish(FERRY[0])
    room.group()
    do(room, silence[0], [first], silence[1])
    late = room.publish(FERRY[0])
    assert room.grouped() == [[first, late]]
    room.edit(late, COMET[0])
    assert room.grouped() == [[first], [late]]
    assert not room.story(late).unread
    comet = room.publish(COMET[1])
    assert room.grouped() == [[first], [late, comet]]
    assert room.story(comet).unread


@pytest.mark.parametrize(("resurface", "is_joined"), [(False, False), (True, True)])
def test_a_doubtful_report_of_a_read_story_arrives_unread(room, resurface, is_joined):
    room.prefer(resurface=resurface)
    first, _ = map(room.publish, FERRY[:2])
    room.group()
    do(room, mark_stories_read, [first], NOON)
    late = room.publish(FERRY[2])
    score_items.score_next_batch(room.database, room.settings, Event())
    set_scores(room, BALANCED + READ_MARGIN / 2, pairs.c.second == late)
    assert (late in room.grouped()[0]) == is_joined
    assert room.story(late).unread


def test_a_correction_made_while_stories_are_planned_is_kept(room, monkeypatch):
    first, second = map(room.publish, FERRY[:2])
    room.group()
    set_scores(room, 0.9)
    plan = forming._plan_some

    def interrupted(*arguments):
        plans = plan(*arguments)
        do(room, separate, second, NOON)
        return plans

    monkeypatch.setattr(forming, "_plan_some", interrupted)
    assert room.grouped() == [[first], [second]]


def test_the_worker_and_a_replay_form_the_same_stories_poll_by_poll(room, monkeypatch):
    monkeypatch.setattr(score_items, "_ROWS_PER_WRITE", 40)
    documents = outlets(36)
    batches = [documents[start : start + 6] for start in range(0, 36, 6)]
    ids = []
    for batch in batches:
        ids += [room.publish((d.title, d.text), published=d.published, url=d.url) for d in batch]
        room.group()
    assert room.stories() == [[ids[key] for key in story] for story in replayed_stories(batches)]


def test_a_worker_that_fails_between_two_writes_loses_no_pair(room, monkeypatch):
    ids = list(map(room.publish, FERRY))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(score_items, "_ROWS_PER_WRITE", 1)
        patch.setattr(score_items.time, "sleep", lambda seconds: 1 / (not seconds))
        room.group()
    with room.database.read() as db:
        assert count_waiting(db) == 2
    assert room.grouped() == [ids]


def test_spare_copies_are_one_story_even_for_a_reader_who_has_no_other(room, monkeypatch):
    monkeypatch.setattr(finding, "MAX_HOLDERS", 6)
    bob, ids = room.make.user("bob"), []
    for number in range(12):
        url = f"https://paper{number}.example.org/rss"
        if number in (8, 11):
            room.make.feed(bob, url)
        published = NOON + timedelta(minutes=number)
        ids.append(room.publish(FERRY[0], room.make.feed(room.user, url), published=published))
    choir = room.publish(CHOIR)
    for _ in range(2):
        assert room.grouped() == [ids, [choir]]
        [[first, second]] = room.stories(bob)
        assert reasons(room, first, bob)[second].sentence.endswith("copy one article.")
        with room.database.write() as db:
            assert len(db.execute(select(pairs)).all()) == 15 + 6 * finding.PAIRS_OF_A_SPARE
            queue_all_for_scoring(db, None)
