"""Marking a whole topic read."""

from collections.abc import Iterable
from datetime import datetime

from aggregator.store.engine.database import Connection
from aggregator.store.reading.markings import Marking, undoable
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.topics.contents import topic_stories
from aggregator.store.topics.membership import current_topic_id


def mark_topic_read(
    db: Connection,
    user_id: int,
    topic_id: int,
    now: datetime,
    shown: int,
    story_ids: Iterable[int] | None = None,
) -> Marking:
    """Up to entry `shown`. A page names its `story_ids`, since the topic may have taken in another since."""
    topic_id = current_topic_id(db, user_id, topic_id)
    if story_ids is None:
        story_ids = (story.id for story in topic_stories(db, user_id, topic_id) if story.unread)
    chosen = list(story_ids)
    with undoable(db, user_id, chosen, now) as marking:
        mark_stories_read(db, user_id, chosen, now, shown)
    return marking
