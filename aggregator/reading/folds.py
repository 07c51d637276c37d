"""Unread lists with a row for each topic, which shows the story that gives the topic its title."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.reading.folding import Snapshot, StandingList, stories_by_topic
from aggregator.store.reading.stories import Story, load_stories
from aggregator.store.reading.views import PAGE_SIZE, Cursor, Page, View
from aggregator.store.topics.stances import followed_topic_ids
from aggregator.topics.outline import title_story


class Folded(NamedTuple):
    page: Page
    counts: dict[int, int]  # of the list's stories, by topic
    latest: dict[int, datetime]  # the time of the latest of them


def can_fold(user: User, view: View) -> bool:
    """Unread and the unread lists of folders can have a row for each topic."""
    whole = (view.subscription_id, view.tag, view.topic_id) == (None,) * 3
    return view.state == "unread" and whole and user.preferences.grouping


def is_folded(user: User, view: View) -> bool:
    return user.preferences.fold_topics and can_fold(user, view)


def folded_page(
    db: Connection,
    user_id: int,
    view: View,
    followed: Collection[int],
    after: Cursor | None = None,
    snapshot: Snapshot | None = None,
    limit: int = PAGE_SIZE,
) -> Folded:
    topic_ids, last = StandingList(db, user_id, view, snapshot).page(after, followed, limit)
    held = stories_by_topic(db, user_id, view, topic_ids)
    leads = load_stories(db, user_id, [title_story(held[key]).id for key in topic_ids if key in held])
    return Folded(
        Page(leads, last),
        {key: len(stories) for key, stories in held.items()},
        {key: max(story.at for story in stories) for key, stories in held.items()},
    )


def next_row(db: Connection, user_id: int, view: View, story: Story) -> Story | None:
    """What the row after this story's shows."""
    followed = followed_topic_ids(db, user_id)
    if story.topic_id in followed:
        rows = folded_page(db, user_id, view, followed - {story.topic_id}, limit=2).page.stories
    else:
        place = StandingList(db, user_id, view, None).place_of(story.id, story.topic_id)
        rows = folded_page(db, user_id, view, followed | {story.topic_id}, place, limit=1).page.stories
    return next((row for row in rows if row.topic_id != story.topic_id), None)
