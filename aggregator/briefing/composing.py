"""Ranking what is unread, or stories of the caller's choice, for one reader."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from aggregator.briefing.coverage import coverage_of
from aggregator.briefing.ranking import Reader, breadth, rank
from aggregator.briefing.taste import taste_for
from aggregator.store.briefing import unread
from aggregator.store.discovery.interests import own_weights
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.outputs.digests import NO_FOLDER
from aggregator.store.reading.stories import Story
from aggregator.store.topics.stances import followed_topic_ids
from aggregator.values.briefing import Pick, Report
from aggregator.values.interests import Weights

MOST_REPORTS = 15_000  # a week of seventy busy feeds
_MOST_TASTED = 2000  # topics
# A feed is quiet if its latest ten items took four days, or it has no more.
_QUIET_ITEMS, _QUIET_SPAN = 10, timedelta(days=4)


def rank_unread(
    db: Connection, user_id: int, folder_ids: Collection[int] | None = None, most: int | None = MOST_REPORTS
) -> list[Pick]:
    """Of all feeds, or only these folders': with no folders, nothing.

    Past `most` reports, the busiest feeds are cut to their latest.
    """
    counts = {
        feed.id: feed.unread_in_feed
        for feed in list_subscriptions(db, user_id)
        if folder_ids is None or (feed.folder_id or NO_FOLDER) in folder_ids
    }
    share = _fair_share(list(counts.values()), most or sum(counts.values()))
    whole = (key for key, count in counts.items() if 0 < count <= share)
    with_aside = folder_ids is not None
    reports = unread.unread_of_feeds(db, whole, with_aside)
    for key in (key for key, count in counts.items() if count > share):
        reports += unread.latest_unread_of_feed(db, key, share, with_aside)
    return _rank(db, user_id, reports)


def rank_stories(db: Connection, user_id: int, stories: Sequence[Story]) -> list[Pick]:
    """Only the entries given count, so pass stories through `seen_from` to keep to a scope."""
    reports = [
        Report(
            entry.id,
            story.id,
            story.topic_id,
            entry.subscription_id,
            int(entry.published_at.timestamp()) * 10**6,
            entry.is_copy,
            story.topic_centrality,
            entry.title,
            entry.url,
        )
        for story in stories
        for entry in story.entries
    ]
    return _rank(db, user_id, reports)


def _rank(db: Connection, user_id: int, reports: list[Report]) -> list[Pick]:
    topics = coverage_of(reports)
    foremost = sorted(topics, key=lambda topic: (breadth(topic), topic.latest), reverse=True)[:_MOST_TASTED]
    read_up_to = unread.read_up_to(db, (topic.topic_id for topic in foremost))
    has_profile = (
        unread.last_read_at(db, user_id)
        or unread.last_starred_at(db, user_id)
        or own_weights(db, user_id) != Weights()
    )
    preferred = {feed.id for feed in list_subscriptions(db, user_id) if feed.preferred}
    reader = Reader(
        followed=followed_topic_ids(db, user_id),
        read_up_to=read_up_to,
        taste=taste_for(db, user_id, foremost, read_up_to) if topics and has_profile else {},
        preferred_feeds=preferred,
        quiet_feeds=preferred | _quiet_feeds(db, user_id),
    )
    return rank(topics, reader)


def _quiet_feeds(db: Connection, user_id: int) -> set[int]:
    spans = unread.recent_spans(db, user_id, _QUIET_ITEMS)
    return {key for key, (latest, earlier) in spans.items() if not earlier or latest - earlier >= _QUIET_SPAN}


def _fair_share(counts: list[int], budget: int) -> int:
    """The most that any one may take, when those that need less leave theirs to the others."""
    for served, count in enumerate(sorted(counts)):
        if count > (share := budget // (len(counts) - served)):
            return max(share, 1)
        budget -= count
    return max(counts, default=0)
