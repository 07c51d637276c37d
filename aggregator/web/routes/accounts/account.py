"""A user's own password and sessions."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.accounts.identities import connected_identity
from aggregator.accounts.management import rename_user, set_password, settle_app_passwords
from aggregator.accounts.passwords import MIN_LENGTH, hash_password
from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.settings import Settings
from aggregator.store.accounts.app_passwords import list_app_passwords
from aggregator.store.accounts.sessions import end_session, end_sessions, list_sessions
from aggregator.store.accounts.users import has_accounts
from aggregator.store.engine.database import Connection
from aggregator.web.access.sign_in import check_password, sign_in
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, refuse, render

PAGE = "/settings/account"
# In order: each browser also claims to be those after it.
_BROWSERS = {"Edg": "Edge", "OPR/": "Opera", "Firefox/": "Firefox", "Chrome/": "Chrome", "Safari/": "Safari"}
_SYSTEMS = ("Android", "iPhone", "iPad", "Windows", "Mac", "Linux")

router = APIRouter(prefix=PAGE)


@router.get("")
def account(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        sessions = list_sessions(db, user.id, utc_now())
        local_mode, identity = _in_local_mode(db, settings), connected_identity(db, settings.oidc, user.id)
        app_passwords = len(list_app_passwords(db, user.id))
    return render(
        request,
        "accounts/account.html",
        sessions=[(session, _browser_name(session.browser)) for session in sessions],
        app_passwords=app_passwords,
        this_session=request.state.session_id,
        local_mode=local_mode,
        provider=settings.oidc.name if settings.oidc.issuer else "",
        identity=identity,
        min_length=MIN_LENGTH,
    )


@router.post("/password")
def change_password(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    username: Annotated[str, Form()] = "",
    current: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    repeated: Annotated[str, Form()] = "",
    revoke_apps: Annotated[bool, Form()] = False,
) -> Response:
    try:
        if user.has_password and not check_password(request, database, user.name, current):
            raise InputError("That is not your current password.")
        if password != repeated:
            raise InputError("The two new passwords differ.")
        hashed = hash_password(password)
        with database.write() as db:
            if username and _in_local_mode(db, settings):
                rename_user(db, user.id, username)
            set_password(db, user.id, hashed)
            apps = settle_app_passwords(db, user.id, revoke=revoke_apps)
            notice = f"Your password is set. Any other browser must sign in with it. {apps}"
            response = redirect(request, PAGE, notice.strip())
            sign_in(request, response, db, user)
    except InputError as error:
        return refuse(request, PAGE, str(error))
    return response


@router.post("/sessions/{session_id}/revoke")
def revoke_session(request: Request, user: Reader, database: AppDatabase, session_id: int) -> Response:
    with database.write() as db:
        end_session(db, user.id, session_id)
    return redirect(request, PAGE, "That browser is signed out.")


@router.post("/sessions/revoke")
def revoke_other_sessions(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.write() as db:
        end_sessions(db, user.id, keep=request.state.session_id)
    return redirect(request, PAGE, "Every other browser is signed out.")


def _in_local_mode(db: Connection, settings: Settings) -> bool:
    return not has_accounts(db) and not settings.server.auth_header


def _browser_name(user_agent: str) -> str:
    browser = next((name for sign, name in _BROWSERS.items() if sign in user_agent), None)
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return f"{browser} on {system}" if browser and system else user_agent[:40] or "Unknown browser"
