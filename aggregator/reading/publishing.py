"""Publishing one of a user's lists as a feed, and what of it may go out."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from aggregator.errors import InputError
from aggregator.reading.scopes import among, in_folders, seen_from
from aggregator.search.query import Filter, alternatives, parse_query, tidy_query
from aggregator.search.words import fold
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.outputs.output_feeds import Kind, OutputFeed, create_output_feed, list_output_feeds
from aggregator.store.reading.search import matching_among
from aggregator.store.reading.search_filters import sources_named
from aggregator.store.reading.stories import Entry, Story
from aggregator.store.reading.tags import tag_name, tags_of

MAX_OUTPUT_FEEDS = 100


def publish_view(
    db: Connection, user_id: int, view: str, query: str, now: datetime, by_topic: bool = False
) -> None:
    """`view` is a Kind, followed for a folder by `:ID` and for a tag by `:NAME`."""
    if len(list_output_feeds(db, user_id)) >= MAX_OUTPUT_FEEDS:
        raise InputError(f"You can publish up to {MAX_OUTPUT_FEEDS} feeds. Revoke one first.")
    create = partial(create_output_feed, db, user_id, now=now, by_topic=by_topic)
    match view.split(":", 1):
        case [Kind.ALL | Kind.STARRED]:
            create(Kind(view))
        case [Kind.FOLDER, key] if key.isdecimal():
            create(Kind.FOLDER, folder_id=int(key))
        case [Kind.TAG, name]:
            create(Kind.TAG, words=tag_name(name))
        case [Kind.SEARCH] if parse_query(query):
            create(Kind.SEARCH, words=tidy_query(query))
        case _:
            raise InputError("Choose which stories to publish. A search needs words to look for.")


def published_folders(db: Connection, user_id: int) -> set[int]:
    return {feed.folder_id for feed in list_output_feeds(db, user_id) if feed.folder_id}


def why_empty(db: Connection, feed: OutputFeed) -> str:
    """What it names that is gone, if anything. Without this, `-folder:private` would widen on a rename."""
    if feed.kind == Kind.FOLDER:
        in_use = {each.folder_id for each in list_subscriptions(db, feed.user_id)}
        return "" if feed.folder_id in in_use else f"The folder “{feed.folder}” has no feeds any more."
    for each in _filters(feed):
        if each.name in ("feed", "folder") and not sources_named(db, feed.user_id, each):
            return f"No {each.name} of yours matches “{each.value}”."
    return ""


def as_published(db: Connection, feed: OutputFeed, stories: Sequence[Story]) -> list[Story]:
    """Only the reports that are themselves in the folder, starred, tagged or found."""
    if why_empty(db, feed):
        return []
    if feed.folder_id:
        return seen_from(in_folders([feed.folder_id]), stories)
    entries = [entry for story in stories for entry in story.entries]
    if feed.kind == Kind.SEARCH:
        found = matching_among(db, feed.user_id, parse_query(feed.words), entries)
        entries = [entry for entry in entries if entry.id in found]
    for group in alternatives(_filters(feed)):
        if marks := [each for each in group if _is_mark(each)]:
            bearing = {entry.id for mark in marks for entry in _bearing(db, feed.user_id, mark, entries)}
            entries = [entry for entry in entries if entry.id in bearing]
    return seen_from(among({entry.id for entry in entries}), stories)


def _filters(feed: OutputFeed) -> list[Filter]:
    if feed.kind == Kind.SEARCH:
        return parse_query(feed.words).filters
    marks: dict[str, Filter] = {Kind.STARRED: Filter("is", "starred"), Kind.TAG: Filter("tag", feed.words)}
    return [marks[feed.kind]] if feed.kind in marks else []


def _is_mark(each: Filter) -> bool:
    return not each.negated and (each.name == "tag" or (each.name, each.value) == ("is", "starred"))


def _bearing(db: Connection, user_id: int, mark: Filter, entries: list[Entry]) -> list[Entry]:
    """In a search, a star or tag brings up its whole story. In public it counts for its own report."""
    if mark.name == "is":
        return [entry for entry in entries if entry.starred_at]
    tags = tags_of(db, user_id, (entry.id for entry in entries))
    return [entry for entry in entries if fold(mark.value) in map(fold, tags.get(entry.id, ()))]
