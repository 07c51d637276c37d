"""Managing users: names, passwords, rights and removal."""

import re
from datetime import datetime

from aggregator.errors import InputError
from aggregator.store.accounts.app_passwords import list_app_passwords, revoke_app_passwords
from aggregator.store.accounts.sessions import end_sessions
from aggregator.store.accounts.users import (
    User,
    create_user,
    delete_user,
    get_user,
    has_accounts,
    list_users,
    local_user,
    update_user,
    user_called,
)
from aggregator.store.engine.database import Connection

_NAME = re.compile(r"\w[\w.@+-]{0,63}")


def add_account(
    db: Connection, name: str, hashed: str | None, now: datetime, *, is_admin: bool = False
) -> User:
    """A user with no password can sign in only through a trusted proxy or OpenID Connect."""
    if (owner := local_user(db)) is not None:
        raise InputError(
            f"First give {owner.name} a password, or they would be locked out: aggregator users password"
        )
    is_first = not has_accounts(db)
    user = create_user(db, _free_name(db, name), now, is_admin=is_admin or is_first)
    if hashed:
        set_password(db, user.id, hashed)
    return get_user(db, user.id)


def set_password(db: Connection, user_id: int, hashed: str) -> None:
    """Also signs the user out of every browser."""
    update_user(db, user_id, password_hash=hashed)
    end_sessions(db, user_id)


def settle_app_passwords(db: Connection, user_id: int, *, revoke: bool) -> str:
    """They outlast a new password unless revoked. Returns a sentence that says which, if there are any."""
    count = revoke_app_passwords(db, user_id) if revoke else len(list_app_passwords(db, user_id))
    subject = "1 app password is" if count == 1 else f"{count} app passwords are"
    return f"{subject} {'revoked' if revoke else 'still valid'}." if count else ""


def rename_user(db: Connection, user_id: int, name: str) -> None:
    update_user(db, user_id, name=_free_name(db, name, user_id))


def set_admin(db: Connection, user: User, is_admin: bool) -> None:
    if not is_admin:
        _keep_an_administrator(db, user)
    update_user(db, user.id, is_admin=is_admin)


def remove_user(db: Connection, user: User) -> None:
    _keep_an_administrator(db, user)
    delete_user(db, user.id)


def _free_name(db: Connection, name: str, own_id: int | None = None) -> str:
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise InputError("A user name is 1 to 64 letters or digits; after the first it may hold . _ - + @")
    taken = user_called(db, name)
    if taken and taken.id != own_id:
        raise InputError(f"There is already a user called {taken.name}.")
    return name


def _keep_an_administrator(db: Connection, leaving: User) -> None:
    another = any(each.is_admin and each.has_password and each.id != leaving.id for each in list_users(db))
    if leaving.is_admin and not another:
        raise InputError(f"{leaving.name} is the only administrator. Make another one first.")
