"""A reader's "not the same story" and "merge with". The caller's write transaction holds each whole."""

import json
from datetime import datetime
from typing import NamedTuple

from aggregator.clock import iso_time
from aggregator.errors import InputError, NotFoundError
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection
from aggregator.store.grouping.corrections import (
    Correction,
    add_correction,
    delete_correction,
    list_corrections,
)
from aggregator.store.grouping.members import members_by_story
from aggregator.store.items.items import load_bodies
from aggregator.store.reading.read_state import set_read_time
from aggregator.store.reading.stories import Entry, current_story_ids, get_entry, get_story, load_entries
from aggregator.stories.forming import form_around

_EXPORTED_CHARACTERS = 2000
_FORMER_STORY = -1  # no present story has this id


class Described(NamedTuple):
    id: int
    merged: bool
    made_at: datetime
    first: Entry  # for a separation, the entry that was taken out
    second: Entry


def separate(db: Connection, user_id: int, entry_id: int, now: datetime) -> int:
    """Keep an entry out of its story for good. Returns the correction's id."""
    story = _entry_ids(db, user_id, get_entry(db, user_id, entry_id).story_id)
    others = [key for key in story if key != entry_id]
    if not others:
        raise InputError("This item is already a story of its own.")
    correction_id = add_correction(db, user_id, [entry_id], others, now, together=False)
    form_around(db, user_id, story)
    return correction_id


def merge(db: Connection, user_id: int, story_id: int, other_story_id: int, now: datetime) -> int:
    """Make two stories one for good. Returns the correction's id."""
    first, second = (
        _entry_ids(db, user_id, get_story(db, user_id, key).id) for key in (story_id, other_story_id)
    )
    if first == second:
        raise InputError("These are already one story.")
    _require_grouping(db, user_id)
    correction_id = add_correction(db, user_id, first, second, now, together=True)
    form_around(db, user_id, first + second)
    return correction_id


def undo(db: Connection, user_id: int, correction_id: int) -> int:
    """Returns one of the entries that the correction concerned."""
    for correction in list_corrections(db, user_id):
        if correction.id == correction_id:
            delete_correction(db, correction)
            _restore_reading(db, user_id, correction)
            # A merged side has its own story back, and a separated entry the one that it left.
            moved = correction.second if correction.together else correction.first
            story = _FORMER_STORY if correction.together else get_story(db, user_id, correction.second[0]).id
            form_around(db, user_id, correction.first + correction.second, dict.fromkeys(moved, story))
            return correction.first[0]
    raise NotFoundError("There is no such correction. It may have been undone already.")


def describe_corrections(db: Connection, user_id: int, limit: int | None = 100) -> list[Described]:
    """Newest first, each with an entry from either side."""
    latest = list_corrections(db, user_id)[::-1][:limit]
    shown = [key for each in latest for key in (each.first[0], each.second[0])]
    entries = {entry.id: entry for entry in load_entries(db, user_id, shown)}
    return [Described(c.id, c.together, c.made_at, entries[c.first[0]], entries[c.second[0]]) for c in latest]


def export_corrections(db: Connection, user_id: int) -> str:
    """The corrected stories as they now stand, as a labelled file."""
    _require_grouping(db, user_id)
    corrected = [key for each in list_corrections(db, user_id) for key in each.first + each.second]
    members = members_by_story(db, user_id, current_story_ids(db, user_id, corrected))
    entries = load_entries(db, user_id, sorted(member.id for member in members))
    bodies = load_bodies(db, (entry.item_id for entry in entries))
    rows = (
        {
            "id": str(entry.id),
            # Not the feed's address, which may hold a secret, nor its title, which two feeds may share.
            "source": f"feed {entry.subscription_id}",
            "published": iso_time(entry.published_at),
            "title": entry.title,
            "summary": bodies[entry.item_id].text[:_EXPORTED_CHARACTERS],
            "url": entry.url,
            "story": str(entry.story_id),
        }
        for entry in entries
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def _restore_reading(db: Connection, user_id: int, correction: Correction) -> None:
    """If one side had been read when the correction was made, put the other back as it then was."""
    first, second = (load_entries(db, user_id, side) for side in (correction.first, correction.second))
    first_read, second_read = (
        max((e.read_at for e in side if e.read_at and e.read_at <= correction.made_at), default=None)
        for side in (first, second)
    )
    if correction.together and bool(first_read) != bool(second_read):
        # It has been marked since only for being in a story that was read.
        set_read_time(db, user_id, correction.second if first_read else correction.first, None)
    elif not correction.together and second_read:
        # It had been read with the story that it returns to, so it is not new there.
        returning = [entry.id for entry in first if not entry.read_at and entry.arrived_at <= second_read]
        set_read_time(db, user_id, returning, second_read)


def _entry_ids(db: Connection, user_id: int, story_id: int) -> list[int]:
    return sorted(member.id for member in members_by_story(db, user_id, [story_id]))


def _require_grouping(db: Connection, user_id: int) -> None:
    if not get_user(db, user_id).preferences.grouping:
        raise InputError("Grouping is turned off in your settings. Turn it on first.")
