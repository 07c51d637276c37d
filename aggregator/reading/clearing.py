"""Marking many stories at once: which a list's rows stand for, and which are old."""

from dataclasses import replace
from datetime import datetime, timedelta

from aggregator.reading.folds import is_folded
from aggregator.store.accounts.users import User
from aggregator.store.briefing.editions import drop_editions
from aggregator.store.engine.database import Connection
from aggregator.store.reading.folding import Snapshot, StandingList, stories_in_topics
from aggregator.store.reading.markings import Marking, mark_read_undoably
from aggregator.store.reading.read_state import unread_in_view
from aggregator.store.reading.stories import get_story
from aggregator.store.reading.views import View
from aggregator.store.topics.stances import followed_topic_ids


def clear_older(db: Connection, user_id: int, view: View, shown: int, days: int, now: datetime) -> Marking:
    old = unread_in_view(db, user_id, view, shown, now - timedelta(days=days))
    # Unlike what expires, these are read: a briefing that held any would count as begun, and keep their rows.
    if old:
        drop_editions(db, user_id)
    return mark_read_undoably(db, user_id, old, now, shown)


def unread_above(db: Connection, user: User, view: View, entry_id: int, snapshot: Snapshot) -> list[int]:
    """What the rows above this one held, on its page and on the earlier ones."""
    story = get_story(db, user.id, entry_id)
    unread = replace(view, state="unread", oldest_first=user.preferences.oldest_first)
    standing = StandingList(db, user.id, unread, snapshot)
    if not is_folded(user, view):
        return standing.stories_above(story.id)
    topics = standing.topics_above(story.id, story.topic_id, followed_topic_ids(db, user.id))
    return stories_in_topics(db, user.id, view, topics, snapshot.shown)
