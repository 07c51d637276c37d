"""The views that a user publishes as feeds, and the key under which each story went out."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import entries
from aggregator.store.tables.outputs import output_entries, output_feeds
from aggregator.store.tables.subscriptions import folders


class Kind(StrEnum):
    ALL = "all"
    STARRED = "starred"
    FOLDER = "folder"
    TAG = "tag"
    SEARCH = "search"


class OutputFeed(NamedTuple):
    id: int
    user_id: int
    token: str
    kind: str  # a Kind
    folder_id: int | None
    words: str
    version: str
    changed_at: datetime
    by_topic: bool
    folder: str | None

    @property
    def title(self) -> str:
        fixed: dict[str, str] = {Kind.ALL: "All stories", Kind.STARRED: "Starred stories"}
        return fixed.get(self.kind) or self.folder or f"{self.kind.title()}: {self.words}"


class Keys(NamedTuple):
    story: int
    post: int | None  # in a feed by topic, the key of the story that leads its entry


_FEEDS = select(*output_feeds.c[OutputFeed._fields[:-1]], folders.c.name).select_from(
    output_feeds.outerjoin(folders)
)


def list_output_feeds(db: Connection, user_id: int) -> list[OutputFeed]:
    own = _FEEDS.where(output_feeds.c.user_id == user_id).order_by(output_feeds.c.id)
    return list(map(OutputFeed._make, db.execute(own)))


def get_output_feed(db: Connection, token: str) -> OutputFeed:
    if token.isalnum():
        for row in db.execute(_FEEDS.where(output_feeds.c.token == token)):
            return OutputFeed._make(row)
    raise NotFoundError("There is no feed at this address. It may have been revoked.")


def create_output_feed(
    db: Connection,
    user_id: int,
    kind: Kind,
    now: datetime,
    *,
    folder_id: int | None = None,
    words: str = "",
    by_topic: bool = False,
) -> OutputFeed:
    own_folders = db.scalars(select(folders.c.id).filter_by(user_id=user_id)).all()
    if kind is Kind.FOLDER and folder_id not in own_folders:
        raise NotFoundError("You have no such folder.")
    token = secrets.token_hex(16)
    view = {"kind": kind.value, "folder_id": folder_id, "words": words, "by_topic": by_topic}
    db.execute(insert(output_feeds).values(user_id=user_id, token=token, version="", changed_at=now, **view))
    return get_output_feed(db, token)


def revoke_output_feed(db: Connection, user_id: int, output_id: int) -> None:
    if output_id not in (each.id for each in list_output_feeds(db, user_id)):
        raise NotFoundError("You publish no such feed.")
    db.execute(delete(output_feeds).filter_by(id=output_id))


def save_version(db: Connection, output_id: int, version: str, changed_at: datetime) -> None:
    db.execute(update(output_feeds).filter_by(id=output_id).values(version=version, changed_at=changed_at))


def story_keys(db: Connection, output_id: int, entry_ids: Sequence[int]) -> dict[int, Keys]:
    """By entry, for those that the feed has published."""
    known = select(*output_entries.c["entry_id", "story_key", "post_key"]).filter_by(output_id=output_id)
    return {
        entry_id: Keys(*keys)
        for batch in id_batches(entry_ids)
        for entry_id, *keys in db.execute(known.where(output_entries.c.entry_id.in_(batch)))
    }


def save_story_keys(db: Connection, output_id: int, keys: Mapping[int, Keys]) -> None:
    """Entries that have gone since are passed over."""
    for batch in id_batches(keys):
        old = delete(output_entries).filter_by(output_id=output_id)
        db.execute(old.where(output_entries.c.entry_id.in_(batch)))
        present = db.scalars(select(entries.c.id).where(entries.c.id.in_(batch)))
        rows = [
            {"entry_id": each, "story_key": keys[each].story, "post_key": keys[each].post} for each in present
        ]
        if rows:
            db.execute(insert(output_entries).values(output_id=output_id), rows)
