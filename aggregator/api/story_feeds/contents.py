"""What a published feed holds now, and when that last changed."""

import hashlib
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from aggregator.api.other_sources import also_reported_by, more_in_topic
from aggregator.reading.publishing import as_published
from aggregator.reading.scopes import in_topics
from aggregator.reading.source_names import public_name
from aggregator.search.query import parse_query
from aggregator.store.engine.database import Connection, Database
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.outputs.output_feeds import (
    Keys,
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
        post_keys = _post_keys(keyed, parts, known) if feed.by_topic else {}
        held: dict[int, list[Story]] = {}
        for key in sorted(keyed, key=lambda key: post_keys.get(key) != key):  # an entry's lead first
            held.setdefault(post_keys.get(key, key), []).append(parts[keyed[key].id])
        posts = _posts(db, held)
    keys = {each: Keys(key, post_keys.get(key)) for key, story in keyed.items() for each in _members(story)}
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
    db: Connection, feed: OutputFeed, stories: list[Story], known: Mapping[int, Keys], now: datetime
) -> list[Story]:
    """An entry cannot be taken back from another reader, so one that may be a repeat has to wait."""
    up_to = grouped_up_to(db, feed.user_id, now)
    return [
        story
        for story in stories
        if story.starred or (not story.muted and (story.id <= up_to or story.id in known))
    ]


def _keyed(
    db: Connection, feed: OutputFeed, stories: list[Story], known: Mapping[int, Keys]
) -> dict[int, Story]:
    """A story keeps a key under which any part of it went out, unless that part has been split off."""
    alive = {
        entry.id for entry in load_entries(db, feed.user_id, list({keys.story for keys in known.values()}))
    }
    keyed: dict[int, Story] = {}
    for story in stories:
        members = _members(story)
        earlier = {known[entry_id].story for entry_id in members if entry_id in known}
        usable = (key for key in earlier if key in members or (key not in alive and key not in keyed))
        keyed[min(usable, default=story.id)] = story
    return keyed


def _post_keys(
    keyed: Mapping[int, Story], parts: Mapping[int, Story], known: Mapping[int, Keys]
) -> dict[int, int]:
    """By story key. A topic's new stories share a new entry: in an old one, readers would never see them."""
    sent = {keys.story: keys.post for keys in known.values() if keys.post and keys.story in keyed}
    new = {story.id: key for key, story in keyed.items() if key not in sent}
    topics = in_topics(parts[story_id] for story_id in new)
    return sent | {new[story.id]: new[stories[0].id] for stories in topics for story in stories}


def _members(story: Story) -> set[int]:
    return {entry.id for entry in (*story.entries, *story.hidden)}


def _posts(db: Connection, held: Mapping[int, list[Story]]) -> list[Post]:
    contents = entry_contents(db, [stories[0].lead for stories in held.values()])
    return [
        Post(
            key=key,
            title=story.lead.title,
            url=story.lead.url,
            source=public_name(story.lead.source),
            author=story.lead.author,
            summary=story.lead.summary,
            html=contents[story.lead.id]
            + also_reported_by(story.others)
            + more_in_topic([each.lead for each in more]),
            enclosures=story.lead.enclosures,
            published_at=min(entry.published_at for entry in story.entries),
            updated_at=max(entry.edited_at or entry.published_at for entry in story.entries),
        )
        for key, (story, *more) in sorted(
            held.items(), key=lambda each: (each[1][0].at, each[0]), reverse=True
        )
    ]
