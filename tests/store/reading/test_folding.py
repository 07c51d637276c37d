import random
from datetime import timedelta

import pytest
from sqlalchemy import event

from aggregator.reading.folds import folded_page
from aggregator.store.items.entries import Placement, assign_stories
from aggregator.store.reading import folding
from aggregator.store.reading.folding import Snapshot, count_in_topics
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.stories import get_story, newest_entry_id
from aggregator.store.reading.views import View, list_stories
from aggregator.topics.membership import change_topics
from tests.support.factory import NOON

MINUTE = timedelta(minutes=1)
OPENED = NOON + 500 * MINUTE


def grow(database, user, story_id, entry_id, topic_id):
    """Puts a new entry in a topic, and in one of its stories if that is given."""
    with database.write() as db:
        if story_id:
            members = [entry.id for entry in get_story(db, user.id, story_id).entries]
            assign_stories(db, user.id, [dict.fromkeys([*members, entry_id], Placement())])
        change_topics(db, user.id, {story_id or entry_id: topic_id})


@pytest.mark.parametrize(("oldest_first", "folder_id"), [(False, None), (True, None), (False, 1)])
def test_paging_shows_each_topic_once_while_the_list_changes(
    database, make, monkeypatch, oldest_first, folder_id
):
    monkeypatch.setattr(folding, "_FIRST_BATCH", 3)
    rng, alice = random.Random(oldest_first), make.user()
    feeds = [make.feed(alice, folder=folder) for folder in ("A", "A", "")]
    stories = [make.item(rng.choice(feeds), published=NOON + rng.randrange(30) * MINUTE) for _ in range(45)]
    topics = [make.topic(alice, *stories[start : start + 4]) for start in range(0, 32, 4)]
    view, followed = View(folder_id=folder_id, oldest_first=oldest_first), {topics[3]}
    with database.write() as db:
        mark_stories_read(db, alice.id, stories[:2], NOON)
        snapshot = Snapshot(newest_entry_id(db, alice.id), OPENED)
        plain = [story.topic_id for story in list_stories(db, alice.id, view, limit=100).stories]
        assert count_in_topics(db, alice.id, view, plain) == {key: plain.count(key) for key in plain}
    topic_of = dict(zip(stories, [key for key in topics for _ in range(4)] + stories[32:], strict=True))

    listed, after = [], None
    while after or not listed:
        with database.write() as db:
            page = folded_page(db, alice.id, view, followed, after, snapshot if after else None, 3).page
            mark_stories_read(db, alice.id, [story.id for story in page.stories[::2]], OPENED)
        listed += [story.topic_id for story in page.stories]
        after = page.next
        for old in rng.sample(stories, 4):
            grow(database, alice, old, make.item(feeds[0], published=OPENED), topic_of[old])
        grow(database, alice, None, make.item(feeds[0], published=OPENED), rng.choice(topics))
    assert listed[:1] == [topics[3]]
    assert listed[1:] == [key for key in dict.fromkeys(plain) if key != topics[3]]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("folder_id", [None, 1])
def test_a_page_reads_entries_only_through_narrow_indexes(database, make, folder_id):
    alice = make.user()
    feed = make.feed(alice, folder="A")
    stories = [make.item(feed) for _ in range(4)]
    view, asked = View(folder_id=folder_id), []
    with database.read() as db:
        event.listen(db, "before_cursor_execute", lambda *given: asked.append(given[2:4]))
        first = folded_page(db, alice.id, view, {stories[0]}, limit=1).page
        folded_page(db, alice.id, view, (), first.next, Snapshot(stories[-1], OPENED), 1)
        count_in_topics(db, alice.id, view, stories)
        plans = [db.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values).all() for sql, values in asked[:]]
    steps = {step.detail for plan in plans for step in plan if " entries" in step.detail}
    narrow = ("ix_entries_unread_", "(story_id=?)", "AND id>?", "AND read_at>?")
    assert any("unread_by_topic" in step for step in steps)
    assert [step for step in steps if not any(key in step for key in narrow)] == []
