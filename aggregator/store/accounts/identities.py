"""Who users are to an OpenID Connect provider."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.tables.identities import identities


class Identity(NamedTuple):
    issuer: str
    subject: str
    name: str


def identity_of(db: Connection, user_id: int) -> Identity | None:
    row = db.execute(select(*identities.c[Identity._fields]).filter_by(user_id=user_id)).first()
    return Identity._make(row) if row else None


def holder_of(db: Connection, identity: Identity) -> int | None:
    """The user's id."""
    same = select(identities.c.user_id).filter_by(issuer=identity.issuer, subject=identity.subject)
    found: int | None = db.scalar(same)
    return found


def set_identity(db: Connection, user_id: int, identity: Identity | None) -> None:
    db.execute(delete(identities).filter_by(user_id=user_id))
    if identity:
        db.execute(insert(identities).values(user_id=user_id, **identity._asdict()))
