"""All of a topic's stories, in just enough detail to order and count them."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Integer, case, cast, func, select

from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.tables.entries import IS_LEAD, entries, owned_by
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions


class TopicStory(NamedTuple):
    id: int
    began: datetime  # its first report
    at: datetime  # its latest
    unread: bool
    feeds: int  # that have a report of their own, not a copy
    centrality: float


class Source(NamedTuple):
    subscription_id: int
    source: str
    site_url: str
    stories: int


# For other store modules too: add conditions, then `TopicStory._make` each row.
TOPIC_STORIES = (
    select(entries.c.story_id, func.min(entries.c.published_at), func.max(entries.c.story_at))
    .add_columns(
        func.max(cast(entries.c.story_unread, Integer)) == 1,
        func.count(case((~entries.c.is_copy, entries.c.subscription_id)).distinct()),
        func.max(entries.c.topic_centrality),
    )
    .where(~entries.c.hidden)
    .group_by(entries.c.story_id)
)


def topic_stories(db: Connection, user_id: int, topic_id: int) -> list[TopicStory]:
    """Without those that the user's rules hide altogether."""
    own = TOPIC_STORIES.where(entries.c.topic_id == topic_id, owned_by(user_id))
    return list(map(TopicStory._make, db.execute(own)))


def topic_coverage(db: Connection, user_id: int, topic_id: int) -> list[Source]:
    """The feed with the most stories first."""
    counts = (
        select(entries.c.subscription_id, func.count(entries.c.story_id.distinct()).label("stories"))
        .where(entries.c.topic_id == topic_id, owned_by(user_id), ~entries.c.hidden)
        .group_by(entries.c.subscription_id)
        .subquery()
    )
    named = (
        select(subscriptions.c.id, SOURCE_TITLE, feeds.c.site_url, counts.c.stories)
        .join_from(counts, subscriptions, subscriptions.c.id == counts.c.subscription_id)
        .join(feeds, feeds.c.id == subscriptions.c.feed_id)
        .order_by(counts.c.stories.desc(), subscriptions.c.id)
    )
    return list(map(Source._make, db.execute(named)))


def judged_stories(db: Connection, user_id: int, topic_id: int) -> set[int]:
    """Those that have had their place for a while, unlike the ones that are being placed now."""
    own = select(entries.c.story_id).where(entries.c.topic_id == topic_id, owned_by(user_id))
    return set(db.scalars(own.where(entries.c.topic_judged)))


def lead_title(db: Connection, story_id: int) -> str:
    titles = select(items.c.title).join_from(entries, items).where(entries.c.story_id == story_id)
    return db.scalar(titles.order_by(entries.c.heads.desc()).limit(1)) or ""


def largest_topics(db: Connection, user_id: int, start: datetime, end: datetime, limit: int) -> list[int]:
    """By their number of stories in that time, which is at least two."""
    sized = (
        select(entries.c.topic_id)
        .where(entries.c.user_id == user_id, IS_LEAD, entries.c.story_at.between(start, end))
        .group_by(entries.c.topic_id)
        .having(func.count() > 1)
    )
    return list(db.scalars(sized.order_by(func.count().desc(), entries.c.topic_id).limit(limit)))
