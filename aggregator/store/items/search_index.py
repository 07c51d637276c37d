"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL.

Both are given words that are already folded, so that they find the same items.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, Subquery, cast, column, select, table, text

from aggregator.search.terms import MAX_WORD_LENGTH, Term
from aggregator.search.words import fold, words_of

# A tsvector holds 16,383 positions and a megabyte.
_POSTGRESQL_WORDS = 16_000
_POSTGRESQL_CHARACTERS = 150_000
_WAITING = "items_to_index"


class Indexed(NamedTuple):
    item_id: int
    title: str
    text: str


@contextmanager
def indexing_at_once(db: Connection) -> Iterator[None]:
    """Index the block's items at its end, or when the index is next used. Do not nest it.

    FTS5 writes a segment at the next statement that could be rolled back, and merging many is slow.
    """
    info = db.info  # a connection that is lost no longer gives it
    info[_WAITING] = []
    try:
        yield
        _catch_up(db)
    finally:
        info.pop(_WAITING, None)


def index_items(db: Connection, rows: Sequence[Indexed]) -> None:
    if db.dialect.name == "sqlite" and _WAITING in db.info:
        db.info[_WAITING] += rows
    else:
        _insert(db, rows)


def _catch_up(db: Connection) -> None:
    if waiting := db.info.get(_WAITING):
        _insert(db, waiting)
        waiting.clear()


def _insert(db: Connection, rows: Sequence[Indexed]) -> None:
    if not rows:
        return
    if db.dialect.name == "sqlite":
        db.exec_driver_sql("INSERT INTO item_search (rowid, title, text) VALUES (?, ?, ?)", _folded(rows))
    else:
        vectors = [(row.item_id, _tsvector(row)) for row in rows]
        db.exec_driver_sql("INSERT INTO item_search (item_id, words) VALUES (%s, %s::tsvector)", vectors)


def unindex_items(db: Connection, rows: Sequence[Indexed]) -> None:
    """`rows` must hold exactly what was indexed."""
    if not rows:
        return
    if db.dialect.name == "sqlite":
        _catch_up(db)
        removal = "INSERT INTO item_search (item_search, rowid, title, text) VALUES ('delete', ?, ?, ?)"
        db.exec_driver_sql(removal, _folded(rows))
    else:
        db.execute(text("DELETE FROM item_search WHERE item_id = ANY(:ids)"), {"ids": [r[0] for r in rows]})


def look_up(db: Connection, required: Sequence[Sequence[Term]], excluded: Sequence[Term] = ()) -> Subquery:
    """Each `item_id` with a term from each of `required`, which cannot be empty, and none of `excluded`."""
    if db.dialect.name == "sqlite":
        _catch_up(db)
        index = table("item_search", column("rowid", BigInteger), column("item_search"))
        query = " AND ".join(map(_fts5_any, required)) + (f" NOT {_fts5_any(excluded)}" if excluded else "")
        matches = index.c.item_search.bool_op("MATCH")(query)
        return select(index.c.rowid.label("item_id")).where(matches).subquery()
    from sqlalchemy.dialects.postgresql import TSQUERY  # noqa: PLC0415 - slow, and unused on SQLite

    index = table("item_search", column("item_id", BigInteger), column("words"))
    query = " & ".join(map(_tsquery_any, required)) + (f" & !{_tsquery_any(excluded)}" if excluded else "")
    # The planner takes a tsvector to be cheap to read, and would test every row for a rare word.
    # With no plain scan, and an OFFSET to keep the outer order from it, it uses the GIN index.
    db.exec_driver_sql("SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")
    matches = index.c.words.bool_op("@@")(cast(query, TSQUERY))
    return select(index.c.item_id).where(matches).offset(0).subquery()


def _folded(rows: Sequence[Indexed]) -> list[tuple[int, str, str]]:
    # FTS5 writes a segment whenever ids go backwards.
    return [(row.item_id, fold(row.title), fold(row.text)) for row in sorted(rows)]


def _tsvector(row: Indexed) -> str:
    title, body = words_of(row.title), words_of(row.text[:_POSTGRESQL_CHARACTERS])
    places = defaultdict(list)
    # The gap keeps a phrase from running from the title into the text.
    for place, word in enumerate([*title, "", *body][:_POSTGRESQL_WORDS], start=1):
        places[word[:MAX_WORD_LENGTH]].append(f"{place}A" if place <= len(title) else str(place))
    return " ".join(f"'{word}':{','.join(found)}" for word, found in places.items() if word)


# Folded words hold no quote, backslash or operator, so they need no escaping.
def _fts5_any(terms: Sequence[Term]) -> str:
    phrases = (f'{"title:" * term.in_title}"{" ".join(term.words)}"{"*" * term.is_prefix}' for term in terms)
    return f"({' OR '.join(phrases)})"


def _tsquery_any(terms: Sequence[Term]) -> str:
    return f"({' | '.join(map(_tsquery_phrase, terms))})"


def _tsquery_phrase(term: Term) -> str:
    labels = ["A" * term.in_title] * len(term.words)
    labels[-1] += "*" * term.is_prefix
    return " <-> ".join(
        f"'{word}':{label}".rstrip(":") for word, label in zip(term.words, labels, strict=True)
    )
