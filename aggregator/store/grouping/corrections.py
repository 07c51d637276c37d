"""A user's corrections to their stories."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.tables.corrections import corrected_entries, corrections


@dataclass(frozen=True, slots=True)
class Correction:
    id: int
    together: bool
    made_at: datetime
    first: list[int] = field(default_factory=list)  # entry ids, in order
    second: list[int] = field(default_factory=list)


_SIDES = (
    select(corrections.c.id, corrections.c.together, corrections.c.made_at)
    .add_columns(corrected_entries.c.entry_id, corrected_entries.c.on_second_side)
    .join_from(corrections, corrected_entries)
    .order_by(corrections.c.id, corrected_entries.c.entry_id)
)


def add_correction(
    db: Connection,
    user_id: int,
    first: Iterable[int],
    second: Iterable[int],
    now: datetime,
    *,
    together: bool,
) -> int:
    row = insert(corrections).values(user_id=user_id, together=together, made_at=now)
    correction_id: int = db.execute(row.returning(corrections.c.id)).scalar_one()
    sides = [
        {"correction_id": correction_id, "entry_id": entry_id, "on_second_side": on_second_side}
        for on_second_side, side in ((False, first), (True, second))
        for entry_id in side
    ]
    db.execute(insert(corrected_entries), sides)
    return correction_id


def list_corrections(db: Connection, user_id: int) -> list[Correction]:
    """Oldest first, less those that have lost a whole side to pruning."""
    found: dict[int, Correction] = {}
    for key, together, made_at, entry_id, on_second_side in db.execute(
        _SIDES.where(corrections.c.user_id == user_id)
    ):
        correction = found.setdefault(key, Correction(key, together, made_at))
        (correction.second if on_second_side else correction.first).append(entry_id)
    return [correction for correction in found.values() if correction.first and correction.second]


def delete_correction(db: Connection, correction: Correction) -> None:
    db.execute(delete(corrections).where(corrections.c.id == correction.id))
