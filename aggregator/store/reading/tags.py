"""Tags on entries. Entries that are unknown, or another user's, are passed over.

Names that differ only in case are one tag, which keeps its first spelling.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, literal, select, update

from aggregator.errors import InputError
from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import entries, entry_tags, owned_by
from aggregator.store.tables.outputs import output_feeds
from aggregator.store.tables.rules import rules
from aggregator.store.tables.searches import saved_searches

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


def tag_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def find_tag(db: Connection, user_id: int, name: str) -> str | None:
    """The tag as this user spells it."""
    if "\0" not in name and db.scalar(select(entry_tags.c.tag).filter_by(user_id=user_id, tag=name).limit(1)):
        return name
    return next((tag.name for tag in list_tags(db, user_id) if tag_key(tag.name) == tag_key(name)), None)


def list_tags(db: Connection, user_id: int) -> list[TagCount]:
    counted = map(TagCount._make, db.execute(_COUNTS, {"user": user_id}))
    return sorted(counted, key=lambda tag: tag.name.casefold())


def unread_by_tag(db: Connection, user_id: int) -> dict[str, int]:
    """In stories. Tags with none are left out."""
    counted = select(entry_tags.c.tag, func.count(entries.c.story_id.distinct())).join_from(
        entry_tags, entries
    )
    unread = counted.where(entry_tags.c.user_id == user_id, entries.c.story_unread)
    return dict(db.execute(unread.group_by(entry_tags.c.tag)).all())


def tags_of(db: Connection, user_id: int, entry_ids: Iterable[int]) -> dict[int, list[str]]:
    """Entries with no tag are left out."""
    found = defaultdict(list)
    for batch in id_batches(entry_ids):
        for entry_id, tag, owner in db.execute(select(entry_tags).where(entry_tags.c.entry_id.in_(batch))):
            if owner == user_id:
                found[entry_id].append(tag)
    return {entry_id: sorted(tags, key=str.casefold) for entry_id, tags in found.items()}


def add_tag(db: Connection, user_id: int, entry_ids: Iterable[int], name: str) -> None:
    name = find_tag(db, user_id, tag_name(name)) or tag_name(name)
    has_it = exists().where(entry_tags.c.entry_id == entries.c.id, entry_tags.c.tag == name)
    lacking = select(entries.c.id, literal(name), entries.c.user_id).where(owned_by(user_id), ~has_it)
    for batch in id_batches(entry_ids):
        db.execute(insert(entry_tags).from_select(list(entry_tags.c), lacking.where(entries.c.id.in_(batch))))


def remove_tag(db: Connection, user_id: int, entry_ids: Iterable[int], name: str) -> None:
    tagged = delete(entry_tags).filter_by(user_id=user_id, tag=find_tag(db, user_id, tag_name(name)))
    for batch in id_batches(entry_ids):
        db.execute(tagged.where(entry_tags.c.entry_id.in_(batch)))


def move_tag(db: Connection, user_id: int, old: str, new: str) -> None:
    """Both as they are spelt in the table. An entry that has both is left with one."""
    own = entry_tags.c.user_id == user_id
    has_new = select(entry_tags.c.entry_id).where(own, entry_tags.c.tag == new)
    db.execute(delete(entry_tags).where(own, entry_tags.c.tag == old, entry_tags.c.entry_id.in_(has_new)))
    db.execute(update(entry_tags).where(own, entry_tags.c.tag == old).values(tag=new))


def drop_tag(db: Connection, user_id: int, name: str) -> None:
    db.execute(delete(entry_tags).filter_by(user_id=user_id, tag=name))


def reword_rule(db: Connection, rule_id: int, tag: str) -> None:
    db.execute(update(rules).filter_by(id=rule_id).values(tag=tag))


def reword_saved_search(db: Connection, search_id: int, query: str) -> None:
    db.execute(update(saved_searches).filter_by(id=search_id).values(query=query))


def reword_output_feed(db: Connection, output_id: int, words: str) -> None:
    db.execute(update(output_feeds).filter_by(id=output_id).values(words=words))
