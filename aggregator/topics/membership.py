"""Changing which topic stories are in. The caller's write transaction holds each change whole."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from aggregator.grouping.topics.precedence import largest
from aggregator.store.engine.database import Connection
from aggregator.store.topics import membership as stored
from aggregator.store.topics.moves import list_moves
from aggregator.store.topics.queue import queue_stories_for_topics
from aggregator.topics.stances import carry_stances


def change_topics(db: Connection, user_id: int, topic_of: Mapping[int, int]) -> None:
    """Put each story in its topic. Nothing else does, so whatever follows from joining one belongs here."""
    left: dict[int, list[int]] = defaultdict(list)
    before = stored.topics_of_stories(db, user_id, topic_of)
    for story_id, topics in before.items():
        for topic_id in topics - {topic_of[story_id]}:
            left[topic_id].append(story_id)
    joined = {story_id: topic_of[story_id] for stories in left.values() for story_id in stories}
    stored.set_topics(db, joined)
    merged = {
        old: Counter(joined[story_id] for story_id in left[old]).most_common(1)[0][0]
        for old in stored.emptied_topics(db, user_id, left)
    }
    led_to = stored.current_topic_ids(db, user_id, merged)
    lone = {old for old in merged if len(left[old]) == 1 and led_to.get(old) == merged[old]}
    stored.redirect_topics(db, user_id, merged, own_way=lone)
    carry_stances(db, user_id, before, joined, merged)


def merge_topics(db: Connection, user_id: int, into: Mapping[int, int]) -> None:
    stories = stored.stories_of_topics(db, user_id, into)
    change_topics(db, user_id, {key: into[topic_id] for topic_id in stories for key in stories[topic_id]})


def stand_alone(db: Connection, user_id: int, story_ids: Collection[int]) -> None:
    """Make each story a topic of its own. Where all of a topic's stories go, the first keeps its id."""
    topics = set().union(*stored.topics_of_stories(db, user_id, story_ids).values())
    leaving = []
    for stories in stored.stories_of_topics(db, user_id, topics).values():
        going = sorted(key for key in stories if key in story_ids)
        leaving += going[1:] if len(going) == len(stories) else going
    change_topics(db, user_id, stored.unused_topic_ids(db, user_id, leaving))


def follow_stories(db: Connection, user_id: int, story_ids: Iterable[int]) -> None:
    """After these stories have gained or lost entries, keep each in one topic and have it judged again."""
    topics = stored.topics_of_stories(db, user_id, story_ids)
    if torn := {story_id: among for story_id, among in topics.items() if len(among) > 1}:
        sizes = stored.topic_sizes(db, set().union(*torn.values()))
        chosen = {story_id: largest(among, sizes) for story_id, among in torn.items()}
        chosen |= {move.story_id: move.topic_id for move in list_moves(db, user_id) if move.story_id in torn}
        change_topics(db, user_id, chosen)
    queue_stories_for_topics(db, topics)
