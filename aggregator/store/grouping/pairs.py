"""Scored pairs of items. They are shared by all users."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import BindParameter, Connection, bindparam, delete, exists, insert, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.items import items
from aggregator.store.tables.pairs import pairs
from aggregator.values import Pair, PairKind

COPIES = (PairKind.SAME_ADDRESS, PairKind.SAME_TEXT)

_KINDS = {kind.value: kind for kind in PairKind}
_IDS: BindParameter[list[int]] = bindparam("ids", expanding=True)
_PAIRS = select(pairs.c.first, pairs.c.second, pairs.c.kind, pairs.c.score)


def pairs_touching(db: Connection, item_ids: Iterable[int]) -> list[Pair]:
    """The pairs with an end among the items, each once and without its evidence."""
    found = {
        (first, second): Pair(first, second, _KINDS[kind], score)
        for batch in id_batches(item_ids)
        for end in (pairs.c.first, pairs.c.second)
        for first, second, kind, score in db.execute(_PAIRS.where(end.in_(_IDS)), {"ids": batch})
    }
    return list(found.values())


def copies_of(db: Connection, item_ids: Iterable[int]) -> set[int]:
    return {
        key
        for batch in id_batches(item_ids)
        for end, other in ((pairs.c.first, pairs.c.second), (pairs.c.second, pairs.c.first))
        for key in db.scalars(select(other).where(end.in_(batch), pairs.c.kind.in_(COPIES)))
    }


def pairs_among(db: Connection, item_ids: Collection[int], touching: Collection[int] = ()) -> list[Pair]:
    """The pairs with both ends among the items, with their evidence; if asked, only those `touching` some."""
    ends = (pairs.c.first, pairs.c.second) if 0 < len(touching) < len(item_ids) else (pairs.c.first,)
    return [
        Pair(first, second, _KINDS[kind], score, evidence)
        for batch in id_batches(touching or item_ids)
        for end in ends
        for first, second, kind, score, evidence in db.execute(select(pairs).where(end.in_(batch)))
        if first in item_ids and second in item_ids
    ]


def delete_pairs(db: Connection, item_ids: Iterable[int], *, keep_copies: bool) -> None:
    """Pairs with an item that waits to be scored stay until its turn, so that no story parts meanwhile."""
    for batch in id_batches(item_ids):
        for end, other in ((pairs.c.first, pairs.c.second), (pairs.c.second, pairs.c.first)):
            stale = delete(pairs).where(end.in_(batch), exists().where(items.c.id == other, items.c.scored))
            db.execute(stale.where(pairs.c.kind.not_in(COPIES)) if keep_copies else stale)


def save_pairs(db: Connection, found: Sequence[Pair]) -> None:
    """Add or replace pairs. A stored copy gives way only to another copy."""
    kinds = select(pairs.c.first, pairs.c.second, pairs.c.kind).where(pairs.c.first.in_(_IDS))
    stored = {
        (first, second): kind
        for batch in id_batches(pair.first for pair in found)
        for first, second, kind in db.execute(kinds, {"ids": batch})
    }
    rows = [
        {"first": p.first, "second": p.second, "kind": p.kind.value, "score": p.score, "evidence": p.evidence}
        for p in found
        if p.kind in COPIES or stored.get((p.first, p.second)) not in COPIES
    ]
    if replaced := [row for row in rows if (row["first"], row["second"]) in stored]:
        db.execute(delete(pairs).filter_by(first=bindparam("first"), second=bindparam("second")), replaced)
    if rows:
        db.execute(insert(pairs), rows)
