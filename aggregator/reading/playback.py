"""Listening to an episode: its place is kept, and it is unread until its end."""

from datetime import datetime
from typing import Literal

from aggregator.errors import NotFoundError
from aggregator.store.engine.database import Connection
from aggregator.store.reading.positions import load_position, save_position
from aggregator.store.reading.read_state import mark_stories_read, mark_stories_unread
from aggregator.store.reading.stories import Entry, get_entry, get_story

Progress = Literal["started", "playing", "ended"]


def position_in(db: Connection, user_id: int, entry_id: int, file: int) -> int:
    return load_position(db, _entry_with(db, user_id, entry_id, file).id, file)


def note_progress(
    db: Connection, user_id: int, entry_id: int, file: int, progress: Progress, seconds: int, now: datetime
) -> None:
    entry = _entry_with(db, user_id, entry_id, file)
    save_position(db, entry.id, file, 0 if progress == "ended" else seconds)
    if progress == "ended":
        mark_stories_read(db, user_id, [entry.story_id], now, entry.id)
    # Opening it marked it read. A clip in one of several reports must not bring them all back.
    elif progress == "started" and not get_story(db, user_id, entry.story_id).others:
        mark_stories_unread(db, user_id, [entry.story_id])


def _entry_with(db: Connection, user_id: int, entry_id: int, file: int) -> Entry:
    entry = get_entry(db, user_id, entry_id)
    if not 0 <= file < len(entry.enclosures):
        raise NotFoundError("This item has no such recording.")
    return entry
