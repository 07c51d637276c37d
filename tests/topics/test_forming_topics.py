from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import delete, func, select, update

from aggregator.errors import NotFoundError
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.library.prune import prune
from aggregator.store.grouping.scoring import queue_all_for_scoring
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.tables.entries import entries
from aggregator.store.tables.topics import item_gists, topic_redirects
from aggregator.stories.corrections import merge, separate
from aggregator.topics.membership import merge_topics
from aggregator.topics.reasons import explain_topic
from aggregator.values import FeedGrouping
from tests.support.affairs import QUAKE, TRIAL
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, FERRY


def count(room, table):
    with room.database.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def test_an_affair_keeps_one_id_for_as_long_as_it_runs_and_old_gists_go(room):
    choir, *trial = room.arrive(CHOIR, *TRIAL)
    quake = room.arrive(*QUAKE, hours_apart=4 * 24)
    assert room.topics() == [[choir], trial, quake]
    assert {room.story(key).topic_id for key in quake} == {quake[0]}
    assert room.story(quake[-1]).topic_centrality > 0.2
    assert count(room, item_gists) == 3


def test_a_long_pause_ends_an_affair(room):
    for number, report in enumerate(QUAKE[:2]):
        room.publish(report, published=NOON + timedelta(days=30 * number))
    assert len(room.topics()) == 2


def test_a_feed_that_the_reader_does_not_follow_leaves_no_trace(room, make):
    bob = make.user("bob")
    his = [make.item(make.feed(bob), *report) for report in QUAKE[1:]]
    (hers,) = room.arrive(QUAKE[0])
    assert (room.topics(), room.topics(bob)) == ([[hers]], [his])
    with pytest.raises(NotFoundError):
        room.topic_id(his[0])


def test_every_id_that_a_topic_has_had_leads_to_it_until_it_is_gone(room, make, settings):
    ids = [room.publish((f"Note {number}", "")) for number in range(6)]
    first, second, third = (make.topic(room.user, *ids[at : at + 2]) for at in (0, 2, 4))
    room.do(merge_topics, {first: second})
    room.do(merge_topics, {second: third})
    room.do(unsubscribe, room.story(first).lead.subscription_id)
    room.do(unsubscribe, room.story(third).lead.subscription_id)
    assert {room.topic_id(key) for key in ids} == {third}

    room.do(mark_stories_read, ids, NOON)
    for _ in range(2):
        prune(room.database, settings, NOON + timedelta(days=3650), Event())
    assert count(room, topic_redirects) == 0
    with pytest.raises(NotFoundError):
        room.topic_id(first)


def test_a_story_is_never_in_two_topics_and_an_unrelated_part_leaves_again(room):
    choir, *quake = room.arrive(CHOIR, *QUAKE[:3])
    room.do(merge, choir, quake[1], NOON)
    assert {entry.topic_id for entry in room.story(choir).entries} == {quake[0]}
    room.do(separate, choir, NOON)
    assert room.topics() == [[choir], quake]
    assert room.topic_id(quake[1]) == quake[0]


def test_an_item_rewritten_into_other_news_leaves_its_topic(room):
    quake = room.arrive(*QUAKE[:3])
    room.edit(quake[0], CHOIR)
    assert room.topics() == [quake[:1], quake[1:]]
    assert room.story(quake[1]).topic_id == quake[0]


def test_regrouping_keeps_topics_and_their_ids(room):
    quake = room.arrive(*QUAKE[:3])
    with room.database.write() as db:
        queue_all_for_scoring(db, None)
    assert room.topics() == [quake]
    assert room.topic_id(quake[2]) == quake[0]


def test_users_and_feeds_with_grouping_off_get_no_topics(room):
    quake = room.arrive(*QUAKE[:3])
    room.prefer(grouping=False)
    assert room.topics() == [[key] for key in quake]
    room.prefer(grouping=True)
    assert room.topics() == [quake]
    feed = room.story(quake[1]).lead.subscription_id
    for mode in (FeedGrouping.NEVER, FeedGrouping.COPIES):
        with room.database.write() as db:
            change_subscription(db, room.user.id, feed, NOON, grouping=mode)
        assert room.topics() == [quake[::2], [quake[1]]]


def test_items_that_were_stored_without_topics_get_them(room):
    ferry = room.arrive(*FERRY, hours_apart=1)
    quake = room.arrive(*QUAKE, hours_apart=4 * 24)
    with room.database.write() as db:
        db.execute(update(entries).values(topic_id=entries.c.story_id, topic_judged=False))
        db.execute(delete(item_gists))
    assert room.topics() == [ferry[:1], quake]


def test_a_topic_says_what_its_stories_share(room):
    trial = room.arrive(*TRIAL)
    reasons = room.do(explain_topic, [room.story(key) for key in trial])
    assert {"Orrin Halvek", "Brightmint"} <= set(reasons.words)
    assert all("Orrin Halvek" in text for text in (reasons.sentence, *map(reasons.by_story.get, trial)))
    assert not room.do(explain_topic, [room.story(trial[0])]).sentence
