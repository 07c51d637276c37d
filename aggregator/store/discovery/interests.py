"""What a user pays attention to: the entries that they star and read, and the weights that they set."""

from collections import Counter
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, select

from aggregator.errors import InputError
from aggregator.store.tables.discovery import interests
from aggregator.store.tables.entries import entries
from aggregator.values.interests import MAX_WEIGHTS, Weights

Kind = Literal["concepts", "sources"]

_LATEST = 300  # stars, and as many markings as read
_MOST_READ_ENTRIES = 700
_LOOKED_BACK = 30_000  # read entries: one who only clears lists would have the whole archive searched
_READ_WEIGHT = 0.25  # of a star's
_MOST_STORIES_AT_ONCE = 20  # marking more is clearing a list, not reading


def attention(db: Connection, user_id: int) -> dict[int, float]:
    """A weight for each entry lately starred or read. The entries of one marking share one weight."""
    own, read_at, starred_at = entries.c.user_id == user_id, entries.c.read_at, entries.c.starred_at
    times = select(read_at).where(own, read_at.is_not(None))
    horizon = db.scalar(times.order_by(read_at.desc()).offset(_LOOKED_BACK).limit(1))
    markings = (
        (times.where(read_at > horizon) if horizon else times)
        .group_by(read_at)
        .having(func.count(entries.c.story_id.distinct()) <= _MOST_STORIES_AT_ONCE)
        .order_by(read_at.desc())
        .limit(_LATEST)
    )
    marked = select(entries.c.id, read_at).where(own, read_at.is_not(None), read_at.in_(markings))
    wanted = marked.where(~entries.c.muted, ~entries.c.hidden).order_by(read_at.desc(), entries.c.id)
    read = db.execute(wanted.limit(_MOST_READ_ENTRIES)).all()
    together = Counter(at for _, at in read)
    starred = select(entries.c.id).where(own, starred_at.is_not(None)).order_by(starred_at.desc())
    weights = {entry_id: _READ_WEIGHT / together[at] for entry_id, at in read}
    return weights | dict.fromkeys(db.scalars(starred.limit(_LATEST)), 1.0)


def own_weights(db: Connection, user_id: int) -> Weights:
    """Heaviest first."""
    weights = Weights()
    stored = select(interests.c.kind, interests.c.key, interests.c.weight).filter_by(user_id=user_id)
    for kind, key, weight in db.execute(stored.order_by(interests.c.weight.desc(), interests.c.key)):
        getattr(weights, kind)[key] = weight
    return weights


def set_weights(db: Connection, user_id: int, new: Weights) -> None:
    """Add to those already set, replacing any with the same key."""
    old = own_weights(db, user_id)
    rows = [
        {"user_id": user_id, "kind": kind, "key": key, "weight": weight}
        for kind, weights in (
            ("concepts", old.concepts | new.concepts),
            ("sources", old.sources | new.sources),
        )
        for key, weight in weights.items()
    ]
    if len(rows) > MAX_WEIGHTS:
        raise InputError(f"A profile may hold {MAX_WEIGHTS:,} weights; this would make {len(rows):,}.")
    clear_weights(db, user_id)
    if rows:
        db.execute(insert(interests), rows)


def remove_weight(db: Connection, user_id: int, kind: Kind, key: str) -> None:
    db.execute(delete(interests).filter_by(user_id=user_id, kind=kind, key=key))


def clear_weights(db: Connection, user_id: int) -> None:
    db.execute(delete(interests).filter_by(user_id=user_id))
