"""What a published feed holds now, and when that last changed."""

import hashlib
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from aggregator.api.other_sources import also_reported_by
from aggregator.reading.publishing import as_published
from aggregator.reading.source_names import public_name
from aggregator.search.query import parse_query
from aggregator.store.engine.database import Connection, Database
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.outputs.output_feeds import (
    Kind,
    OutputFeed,
    get_output_feed,
    save_story_keys,
    save_version,
    story_keys,
)
from aggregator.store.reading.search import search
from aggregator.store.reading.stories import Story, load_entries
from aggregator.store.reading.views import View, list_stories
from aggregator.values import Enclosure

LENGTH = 200


class Post(NamedTuple):
    key: int
    title: str
    url: str
    source: str
    author: str
    summary: str
    html: str
    enclosures: list[Enclosure]
    published_at: datetime
    updated_at: datetime


def current_contents(database: Database, token: str, now: datetime) -> tuple[OutputFeed, list[Post]]:
    with database.read() as db:
        feed = get_output_feed(db, token)
        stories = _stories(db, feed)
        known = story_keys(db, feed.id, [entry_id for story in stories for entry_id in _members(story)])
        ready = _ready(db, feed, stories, known, now)
        parts = {story.id: story for story in as_published(db, feed, ready)}
        # Keys follow whole stories, so that one which loses its published report is not sent anew.
        keyed = _keyed(db, feed, [story for story in ready if story.id in parts], known)
        posts = _posts(db, {key: parts[story.id] for key, story in keyed.items()})
    keys = {entry_id: key for key, story in keyed.items() for entry_id in _members(story)}
    new_keys = {entry_id: key for entry_id, key in keys.items() if known.get(entry_id) != key}
    version = hashlib.sha256(repr((feed.title, posts)).encode()).hexdigest()[:32]
    if new_keys or version != feed.version:
        with database.write() as db:
            # HTTP dates count whole seconds, and every change must give a later one.
            earliest = get_output_feed(db, token).changed_at + timedelta(seconds=1 if feed.version else 0)
            feed = feed._replace(version=version, changed_at=max(now, earliest).replace(microsecond=0))
            save_version(db, feed.id, feed.version, feed.changed_at)
            save_story_keys(db, feed.id, new_keys)
    return feed, posts


def _stories(db: Connection, feed: OutputFeed) -> list[Story]:
    if feed.kind == Kind.SEARCH:
        return [hit.story for hit in search(db, feed.user_id, parse_query(feed.words), limit=LENGTH).hits]
    state = (
        View("starred") if feed.kind == Kind.STARRED else View("all", feed.folder_id, tag=feed.words or None)
    )
    return list_stories(db, feed.user_id, state, limit=LENGTH).stories


def _ready(
    db: Connection, feed: OutputFeed, stories: list[Story], known: Mapping[int, int], now: datetime
) -> list[Story]:
    """An entry cannot be taken back from another reader, so one that may be a repeat has to wait."""
    up_to = grouped_up_to(db, feed.user_id, now)
    return [
        story
        for story in stories
        if story.starred or (not story.muted and (story.id <= up_to or story.id in known))
    ]


def _keyed(
    db: Connection, feed: OutputFeed, stories: list[Story], known: Mapping[int, int]
) -> dict[int, Story]:
    """A story keeps a key under which any part of it went out, unless that part has been split off."""
    alive = {entry.id for entry in load_entries(db, feed.user_id, list(set(known.values())))}
    keyed: dict[int, Story] = {}
    for story in stories:
        members = _members(story)
        earlier = {known[entry_id] for entry_id in members if entry_id in known}
        usable = (key for key in earlier if key in members or (key not in alive and key not in keyed))
        keyed[min(usable, default=story.id)] = story
    return keyed


def _members(story: Story) -> set[int]:
    return {entry.id for entry in (*story.entries, *story.hidden)}


def _posts(db: Connection, keyed: Mapping[int, Story]) -> list[Post]:
    contents = entry_contents(db, [story.lead for story in keyed.values()])
    return [
        Post(
            key=key,
            title=story.lead.title,
            url=story.lead.url,
            source=public_name(story.lead.source),
            author=story.lead.author,
            summary=story.lead.summary,
            html=contents[story.lead.id] + also_reported_by(story.others),
            enclosures=story.lead.enclosures,
            published_at=min(entry.published_at for entry in story.entries),
            updated_at=max(entry.edited_at or entry.published_at for entry in story.entries),
        )
        for key, story in sorted(keyed.items(), key=lambda each: (each[1].at, each[0]), reverse=True)
    ]
