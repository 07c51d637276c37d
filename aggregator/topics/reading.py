"""Marking a whole topic read."""

from collections.abc import Iterable
from datetime import datetime

from aggregator.store.engine.database import Connection
from aggregator.store.reading.markings import Marking, mark_read_undoably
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
    return mark_read_undoably(db, user_id, list(story_ids), now, shown)
