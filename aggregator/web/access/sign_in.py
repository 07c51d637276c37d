"""Checking a password, and giving a browser its session."""

from datetime import timedelta
from math import ceil

from fastapi import HTTPException, Request, Response

from aggregator.accounts.passwords import password_matches
from aggregator.clock import utc_now
from aggregator.signing import token_digest
from aggregator.store.accounts.sessions import start_session
from aggregator.store.accounts.users import User, password_hash, user_called
from aggregator.store.engine.database import Connection, Database
from aggregator.web.access.throttle import Throttle
from aggregator.web.access.visitor import SESSION_COOKIE
from aggregator.web.paths import root_of
from aggregator.web.wording import plural

# The most that browsers allow. The server ends an idle session long before.
_COOKIE_LIFE = timedelta(days=400)


def check_password(request: Request, database: Database, name: str, password: str) -> User | None:
    with database.read() as db:
        user = user_called(db, name)
        hashed = password_hash(db, user.id) if user else None
    throttle: Throttle = request.app.state.throttle
    # Counted by hash, so that a reset on the command line also lifts the lock.
    account = token_digest(hashed or name.strip().casefold())
    if wait := throttle.begin(account, _address(request), utc_now()):
        seconds = ceil(wait.total_seconds())
        message = f"Too many wrong passwords. Try again in {plural(ceil(seconds / 60), 'minute')}."
        raise HTTPException(429, message, {"Retry-After": str(seconds)})
    if not password_matches(hashed, password):
        return None
    throttle.forgive(account, _address(request))
    return user


def sign_in(request: Request, response: Response, db: Connection, user: User) -> None:
    token = start_session(db, user.id, utc_now(), request.headers.get("user-agent", ""), _address(request))
    set_cookie(request, response, SESSION_COOKIE, token)


def set_cookie(
    request: Request, response: Response, name: str, value: str, life: timedelta = _COOKIE_LIFE
) -> None:
    """An empty value deletes it."""
    public_url: str = request.app.state.settings.server.public_url
    response.set_cookie(
        name,
        value,
        max_age=int(life.total_seconds()) if value else 0,
        path=root_of(request) or "/",
        secure=request.scope["scheme"] == "https" or public_url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
