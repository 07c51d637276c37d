"""Writing the full-text index: FTS5 on SQLite, a tsvector on PostgreSQL."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, text

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: a word can sit inside a longer run.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Indexed(NamedTuple):
    item_id: int
    title: str
    text: str


def spaced(words: str) -> str:
    """Make each character of an unspaced script a token, so that a phrase query finds any word.

    SQLite removes a row by being given the same tokens again: changing this needs a rebuilt index.
    """
    return words if words.isascii() else _UNSPACED.sub(r" \g<0> ", words)


def index_items(db: Connection, rows: Sequence[Indexed]) -> None:
    if db.dialect.name == "sqlite":
        _run(db, "INSERT INTO item_search (rowid, title, text) VALUES (:id, :title, :text)", rows)
    else:
        words = "to_tsvector('simple', :title) || to_tsvector('simple', left(:text, 100000))"
        _run(db, f"INSERT INTO item_search (item_id, words) VALUES (:id, {words})", rows)


def unindex_items(db: Connection, rows: Sequence[Indexed]) -> None:
    """`rows` must hold exactly what was indexed."""
    if db.dialect.name == "sqlite":
        columns = "item_search, rowid, title, text"
        _run(db, f"INSERT INTO item_search ({columns}) VALUES ('delete', :id, :title, :text)", rows)
    else:
        _run(db, "DELETE FROM item_search WHERE item_id = :id", rows)


def _run(db: Connection, sql: str, rows: Sequence[Indexed]) -> None:
    if rows:
        values = [{"id": row.item_id, "title": spaced(row.title), "text": spaced(row.text)} for row in rows]
        db.execute(text(sql), values)
