"""Leases on named work. Their writers take turns, so two holders cannot both be granted one name."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from aggregator.store.engine.batches import batches
from aggregator.store.tables.leases import leases


def lease_holders(db: Connection) -> set[str]:
    return set(db.scalars(select(leases.c.holder).distinct()))


def leased_names(db: Connection) -> set[str]:
    return set(db.scalars(select(leases.c.name)))


def is_leased(db: Connection, name: str, now: datetime) -> bool:
    return (
        db.scalar(select(leases.c.name).where(leases.c.name == name, leases.c.expires_at > now)) is not None
    )


def add_leases(db: Connection, holder: str, names: Iterable[str], until: datetime) -> None:
    if rows := [{"name": name, "holder": holder, "expires_at": until} for name in names]:
        db.execute(insert(leases), rows)


def renew_leases(db: Connection, holder: str, until: datetime) -> None:
    db.execute(update(leases).where(leases.c.holder == holder).values(expires_at=until))


def release_leases(db: Connection, holder: str, names: Iterable[str]) -> None:
    for batch in batches(names):
        db.execute(delete(leases).where(leases.c.holder == holder, leases.c.name.in_(batch)))


def drop_abandoned_leases(
    db: Connection, dead_holders: Iterable[str], now: datetime, latest: datetime
) -> list[str]:
    """Drop the leases that have expired, last beyond `latest` or have dead holders. Returns their names."""
    abandoned = leases.c.holder.in_(list(dead_holders)) | (leases.c.expires_at <= now)
    abandoned |= leases.c.expires_at > latest
    return list(db.scalars(delete(leases).where(abandoned).returning(leases.c.name)))
