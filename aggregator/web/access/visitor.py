"""Who is asking, and whether a form really came from one of our pages."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.settings import Settings
from aggregator.signing import Signer
from aggregator.store.accounts.sessions import find_session, touch_session
from aggregator.store.accounts.users import User, local_user, user_called
from aggregator.store.engine.database import Database
from aggregator.web.forms.once import admit_once, repeat_redirect
from aggregator.web.paths import path_and_query, root_of

SESSION_COOKIE = "aggregator_session"
_TOUCH_EVERY = timedelta(hours=1)
_SAFE_METHODS = ("GET", "HEAD")


class StrangerError(Exception):
    """The page needs a signed-in user."""


async def send_to_sign_in(request: Request, _error: Exception) -> Response:
    wanted = path_and_query(request)
    come_back = request.method in _SAFE_METHODS and wanted != "/"
    query = f"?{urlencode({'next': wanted})}" if come_back else ""
    return RedirectResponse(f"{root_of(request)}/login{query}", 303)


def identify(request: Request, database: Database, settings: Settings) -> User | None:
    """Sets `request.state.session_id`, which is None in local mode and when a proxy vouches."""
    request.state.session_id = None
    header = settings.server.auth_header
    if header and request.state.from_trusted_proxy and request.headers.get(header):
        return _vouched_for(database, request.headers.getlist(header))
    token, now = request.cookies.get(SESSION_COOKIE), utc_now()
    with database.read() as db:
        session = find_session(db, token, now) if token else None
        if session is None:
            return local_user(db) if request.state.is_local and not header else None
    if now - session.used_at > _TOUCH_EVERY:
        with suppress(StorageError), database.write() as db:  # a full disk must not stop the reading
            touch_session(db, session.session_id, now)
    request.state.session_id = session.session_id
    return session.user


def _vouched_for(database: Database, names: list[str]) -> User:
    if len(names) > 1:
        raise HTTPException(403, "The proxy sent more than one user name. It must replace the header.")
    name = names[0].encode("latin-1").decode(errors="replace")
    with database.read() as db:
        user = user_called(db, name)
    if user is None:
        raise HTTPException(403, f"There is no user called {name} here. Ask the administrator to add you.")
    return user


async def guard_forms(request: Request, owner: str) -> None:
    """Gives pages the CSRF token of `owner`, and demands it of any request that changes something."""
    signer: Signer = request.app.state.signer
    request.state.csrf_token = signer.sign("csrf", owner)
    if request.method in _SAFE_METHODS:
        return
    sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf_token")
    if not isinstance(sent, str) or not signer.verify("csrf", owner, sent):
        await repeat_redirect(request)
        raise HTTPException(403, "This form has expired. Go back, reload the page and try again.")
    await admit_once(request)


def recognise(request: Request) -> None:
    """So that a page which no route has drawn still has its reader's theme and sidebar."""
    state = request.app.state
    with suppress(HTTPException, StorageError):
        if user := identify(request, state.database, state.settings):
            request.state.user = user
            request.state.csrf_token = state.signer.sign("csrf", _owner(request, user))


def _owner(request: Request, user: User) -> str:
    return f"user {user.id} session {request.state.session_id}"


async def _reader(request: Request, database: AppDatabase, settings: AppSettings) -> User:
    user = await run_in_threadpool(identify, request, database, settings)
    if user is None:
        await repeat_redirect(request)
        raise StrangerError
    request.state.user = user
    await guard_forms(request, _owner(request, user))
    return user


Reader = Annotated[User, Depends(_reader)]


async def _admin(user: Reader) -> User:
    if not user.is_admin:
        raise HTTPException(403, "Only an administrator can do that.")
    return user


Admin = Annotated[User, Depends(_admin)]
