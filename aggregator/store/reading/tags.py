"""Tags on entries. Entries that are unknown, or another user's, are passed over."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, literal, select

from aggregator.errors import InputError
from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.stories import Story
from aggregator.store.tables.entries import entries, entry_tags, owned_by

MAX_TAG_LENGTH = 60

_COUNTS = (
    select(entry_tags.c.tag, func.count()).filter_by(user_id=bindparam("user")).group_by(entry_tags.c.tag)
)


class TagCount(NamedTuple):
    name: str
    entries: int


def tag_name(text: str) -> str:
    """A tag as it is stored: on one line, and with no comma, since forms list tags with commas."""
    name = " ".join(text.replace(",", " ").replace("\0", " ").split())
    if not 0 < len(name) <= MAX_TAG_LENGTH:
        raise InputError(f"A tag needs a name of at most {MAX_TAG_LENGTH} characters.")
    if {".", ".."} & set(name.split("/")):  # a browser would read them as steps in the tag's address
        raise InputError("A tag, or a part of it between slashes, cannot be one or two dots.")
    return name


def list_tags(db: Connection, user_id: int) -> list[TagCount]:
    counted = map(TagCount._make, db.execute(_COUNTS, {"user": user_id}))
    return sorted(counted, key=lambda tag: tag.name.casefold())


def tags_of(db: Connection, user_id: int, entry_ids: Iterable[int]) -> dict[int, list[str]]:
    """Entries with no tag are left out."""
    found = defaultdict(list)
    for batch in id_batches(entry_ids):
        for entry_id, tag, owner in db.execute(select(entry_tags).where(entry_tags.c.entry_id.in_(batch))):
            if owner == user_id:
                found[entry_id].append(tag)
    return {entry_id: sorted(tags, key=str.casefold) for entry_id, tags in found.items()}


def add_tag(db: Connection, user_id: int, entry_ids: Iterable[int], name: str) -> None:
    name = tag_name(name)
    has_it = exists().where(entry_tags.c.entry_id == entries.c.id, entry_tags.c.tag == name)
    lacking = select(entries.c.id, literal(name), entries.c.user_id).where(owned_by(user_id), ~has_it)
    for batch in id_batches(entry_ids):
        db.execute(insert(entry_tags).from_select(list(entry_tags.c), lacking.where(entries.c.id.in_(batch))))


def remove_tag(db: Connection, user_id: int, entry_ids: Iterable[int], name: str) -> None:
    tagged = delete(entry_tags).filter_by(user_id=user_id, tag=tag_name(name))
    for batch in id_batches(entry_ids):
        db.execute(tagged.where(entry_tags.c.entry_id.in_(batch)))


def set_story_tags(db: Connection, user_id: int, story: Story, names: Iterable[str]) -> None:
    """Leave the story with exactly these tags. New ones go on its lead; blank names are ignored."""
    wanted = {tag_name(name) for name in names if name.strip()}
    members = [entry.id for entry in (*story.entries, *story.hidden)]
    present = {tag for tags in tags_of(db, user_id, members).values() for tag in tags}
    for name in present - wanted:
        remove_tag(db, user_id, members, name)
    for name in wanted - present:
        add_tag(db, user_id, [story.lead.id], name)
