"""Starred items, out to a file and in from one."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from aggregator.clock import iso_time
from aggregator.errors import InputError
from aggregator.feeds.urls import absolute_url, without_credentials
from aggregator.lazy import lazy
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.items.imported_stars import add_imported, entry_traces, starred_entry_ids
from aggregator.store.items.items import load_bodies
from aggregator.store.reading.read_state import star_entries
from aggregator.store.reading.stories import Entry, load_entries, newest_entry_id
from aggregator.store.reading.tags import MAX_TAG_LENGTH, add_tag, tags_of
from aggregator.values.starred import StarredItem, Trace, same_items

if TYPE_CHECKING:
    from aggregator.feeds.starred_files import read_starred
else:  # the server at rest does without the sanitiser
    read_starred = lazy("aggregator.feeds.starred_files:read_starred")

BATCH = 200
_STARRED = "user/-/state/com.google/starred"


class StarredImport(NamedTuple):
    added: int
    known: int  # already stored, or listed twice
    unstarred: int
    unreadable: int

    def __str__(self) -> str:
        remarks = {
            "already here": self.known,
            "left out for having no star": self.unstarred,
            "left out for having no title, link or text": self.unreadable,
        }
        counts = [f"{count:,} {remark}" for remark, count in remarks.items() if count]
        return f"Starred items: {', '.join([f'{self.added:,} added', *counts])}."


def export_starred(database: Database, user_id: int) -> Iterator[str]:
    """One JSON document, in pieces. It is in Google Reader's style, which other readers import."""
    with database.read() as db:
        entry_ids = starred_entry_ids(db, user_id)
    yield f'{{"generator": "Aggregator", "id": "{_STARRED}", "title": "Starred items", "items": ['
    separator = "\n"
    for batch in batches(entry_ids, BATCH):
        with database.read() as db:
            entries = load_entries(db, user_id, batch)
            bodies = load_bodies(db, (entry.item_id for entry in entries))
            tags = tags_of(db, user_id, batch)
        if listed := [
            _exported(each, bodies[each.item_id].content, tags.get(each.id, [])) for each in entries
        ]:
            yield separator + ",\n".join(map(json.dumps, listed))
            separator = ",\n"
    yield "\n]}\n"


def import_starred(database: Database, user_id: int, data: bytes, now: datetime) -> StarredImport:
    """Star the items that the user has, and store the rest. It follows no feed and makes no request.

    Each batch is a transaction, so an import that was cut short is finished by running it again.
    """
    file = read_starred(data)
    by_trace = {Trace.of(each.item.url, each.item.title, each.item.published): each for each in file.items}
    traces, wanted = dict(enumerate(by_trace)), list(by_trace.values())
    links = {trace.link for trace in by_trace}
    with database.read() as db:
        seen_up_to = newest_entry_id(db, user_id)
        entry_at = same_items(traces, entry_traces(db, user_id, links))
    added = 0
    # By feed, since storing costs a few statements for each feed in a batch.
    order = sorted(traces, key=lambda place: (wanted[place].feed_url, traces[place].second or 0))
    for batch in batches(order, BATCH):
        with database.write() as db:
            if meanwhile := entry_traces(db, user_id, links, after=seen_up_to):
                entry_at = same_items(traces, meanwhile) | entry_at
            new = [place for place in batch if place not in entry_at]
            entry_at.update(zip(new, add_imported(db, user_id, [wanted[at] for at in new], now), strict=True))
            for place in batch:
                star_as_then(db, user_id, entry_at[place], wanted[place], now)
                add_labels(db, user_id, entry_at[place], wanted[place].tags)
            seen_up_to = newest_entry_id(db, user_id)
        added += len(new)
    return StarredImport(added, len(file.items) - added, file.unstarred, file.unreadable)


def star_as_then(db: Connection, user_id: int, entry_id: int, starred: StarredItem, now: datetime) -> None:
    star_entries(db, user_id, [entry_id], min(starred.starred_at or starred.item.published or now, now))


def add_labels(db: Connection, user_id: int, entry_id: int, labels: Sequence[str]) -> None:
    for tag in labels:
        with suppress(InputError):  # a tag with no usable name must not cost the star
            add_tag(db, user_id, [entry_id], tag.strip()[:MAX_TAG_LENGTH])


def _exported(entry: Entry, content: str, tags: Sequence[str]) -> dict[str, object]:
    feed_url = without_credentials(absolute_url(entry.feed_url))
    return {
        "id": f"tag:google.com,2005:reader/item/{entry.id:016x}",
        "title": entry.title,
        "author": entry.author,
        "published": int(entry.published_at.timestamp()),
        "starredAt": iso_time(entry.starred_at or entry.arrived_at),
        "alternate": [{"href": entry.url, "type": "text/html"}] if entry.url else [],
        "replies": [{"href": entry.comments_url}] if entry.comments_url else [],
        "visual": {"url": entry.image_url},
        "content": {"content": content},
        "enclosure": [
            {"href": each.url, "type": each.type, "length": each.length} for each in entry.enclosures
        ],
        "categories": [_STARRED, *(f"user/-/label/{tag}" for tag in tags)],
        "origin": {
            "streamId": f"feed/{feed_url}",
            "feedUrl": feed_url,
            "htmlUrl": entry.site_url,
            "title": without_credentials(entry.source),
        },
    }
