"""Passwords for sync apps and scripts, each revocable on its own."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from aggregator.errors import InputError, NotFoundError
from aggregator.signing import token_digest
from aggregator.store.accounts.users import User, user_from_row
from aggregator.store.engine.batches import possible_id
from aggregator.store.tables.users import app_passwords, users

MAX_NAME_LENGTH = 100
# Easy to type on a phone, and safe for the apps that send it unescaped. 24 of them hold 119 bits.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_LENGTH = 24


@dataclass(frozen=True, slots=True)
class AppPassword:
    id: int
    name: str
    fever_name: str
    every_item: bool
    created_at: datetime
    used_at: datetime | None


@dataclass(frozen=True, slots=True)
class AppLogin:
    user: User
    id: int
    every_item: bool
    used_at: datetime | None


def create_app_password(
    db: Connection, user: User, name: str, now: datetime, every_item: bool = False
) -> str:
    """Returns the password, which is not stored and cannot be shown again."""
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"Give the app password a name of at most {MAX_NAME_LENGTH} printable characters.")
    password = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    db.execute(
        insert(app_passwords).values(
            user_id=user.id,
            name=name,
            digest=token_digest(password),
            fever_digest=token_digest(fever_key(user.name, password)),
            fever_name=user.name,
            every_item=every_item,
            created_at=now,
        )
    )
    return password


def fever_key(name: str, password: str) -> str:
    return hashlib.md5(f"{name}:{password}".encode(errors="replace"), usedforsecurity=False).hexdigest()


def find_by_password(db: Connection, password: str) -> AppLogin | None:
    return _find(db, app_passwords.c.digest == token_digest(password))


def find_by_fever_key(db: Connection, key: str) -> AppLogin | None:
    return _find(db, app_passwords.c.fever_digest == token_digest(key.lower()))


def touch_app_password(db: Connection, password_id: int, now: datetime) -> None:
    db.execute(update(app_passwords).filter_by(id=password_id).values(used_at=now))


def list_app_passwords(db: Connection, user_id: int) -> list[AppPassword]:
    statement = select(*app_passwords.c["id", "name", "fever_name", "every_item", "created_at", "used_at"])
    rows = db.execute(statement.filter_by(user_id=user_id).order_by(app_passwords.c.id))
    return [AppPassword(*row) for row in rows]


def revoke_app_password(db: Connection, user_id: int, password_id: int) -> None:
    own = delete(app_passwords).filter_by(user_id=user_id, id=possible_id(password_id))
    if not db.execute(own).rowcount:
        raise NotFoundError("There is no such app password.")


def revoke_app_passwords(db: Connection, user_id: int) -> int:
    return db.execute(delete(app_passwords).filter_by(user_id=user_id)).rowcount


def _find(db: Connection, condition: ColumnElement[bool]) -> AppLogin | None:
    statement = select(users, app_passwords.c.id.label("key"), *app_passwords.c["every_item", "used_at"])
    row = db.execute(statement.join_from(app_passwords, users).where(condition)).mappings().first()
    return AppLogin(user_from_row(row), row["key"], row["every_item"], row["used_at"]) if row else None
