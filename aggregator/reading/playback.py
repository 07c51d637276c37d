"""Listening to an episode: its place is kept, and it is unread until its end."""

from datetime import datetime, timedelta
from typing import Literal

from aggregator.errors import NotFoundError
from aggregator.reading.attachments import attachment
from aggregator.store.engine.database import Connection
from aggregator.store.reading.positions import load_position, save_position
from aggregator.store.reading.read_state import mark_stories_read, mark_stories_unread
from aggregator.store.reading.stories import Entry, get_entry, get_story

Progress = Literal["started", "playing", "ended"]

_JUST_OPENED = timedelta(minutes=30)


def position_in(db: Connection, user_id: int, entry_id: int, file: int) -> int:
    return load_position(db, _entry_with(db, user_id, entry_id, file).id, file)


def note_progress(
    db: Connection, user_id: int, entry_id: int, file: int, progress: Progress, seconds: int, now: datetime
) -> None:
    entry = _entry_with(db, user_id, entry_id, file)
    save_position(db, entry.id, file, 0 if progress == "ended" else seconds)
    if progress == "ended":
        mark_stories_read(db, user_id, [entry.story_id], now, entry.id)
    elif progress == "started" and _is_read_too_soon(db, entry, file, now):
        mark_stories_unread(db, user_id, [entry.story_id])


def _is_read_too_soon(db: Connection, entry: Entry, file: int, now: datetime) -> bool:
    """By opening it to listen. An old episode, a film clip or one report of several brings nothing back."""
    return (
        entry.read_at is not None
        and now - entry.read_at < _JUST_OPENED
        and attachment(entry.enclosures[file]).kind == "audio"
        and not get_story(db, entry.user_id, entry.story_id).others
    )


def _entry_with(db: Connection, user_id: int, entry_id: int, file: int) -> Entry:
    entry = get_entry(db, user_id, entry_id)
    if not 0 <= file < len(entry.enclosures):
        raise NotFoundError("This item has no such recording.")
    return entry
