"""Signing in with an app password. No API accepts a cookie, so none needs a CSRF token."""

from base64 import b64decode
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import (
    AppLogin,
    fever_key,
    find_by_fever_key,
    find_by_password,
    touch_app_password,
)
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database

_TOUCH_EVERY = timedelta(minutes=15)


def authenticate(database: Database, password: str, name: str | None = None) -> AppLogin | None:
    """`name`, if given, is the user's name now or the one they had when the password was made."""
    with database.read() as db:
        login = find_by_password(db, password.strip())
        if login and name is not None and name.strip().casefold() != login.user.name.casefold():
            login = find_by_fever_key(db, fever_key(name, password))
    return _noting_use(database, login)


def authenticate_fever(database: Database, key: str) -> AppLogin | None:
    with database.read() as db:
        login = find_by_fever_key(db, key)
    return _noting_use(database, login)


def _noting_use(database: Database, login: AppLogin | None) -> AppLogin | None:
    now = utc_now()
    if login and (login.used_at is None or now - login.used_at > _TOUCH_EVERY):
        with database.write() as db:
            touch_app_password(db, login.id, now)
    return login


def app_user(request: Request, database: AppDatabase) -> User:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    login = None
    if scheme.lower() == "bearer":
        login = authenticate(database, value)
    elif scheme.lower() == "basic":
        name, _, password = _decoded(value).partition(":")
        login = authenticate(database, password, name)
    if login is None:
        raise HTTPException(
            401,
            "Send an app password as: Authorization: Bearer PASSWORD",
            headers={"WWW-Authenticate": "Bearer"},
        )
    return login.user


def _decoded(text: str) -> str:
    try:
        return b64decode(text).decode()
    except ValueError:
        return ""


AppUser = Annotated[User, Depends(app_user)]
