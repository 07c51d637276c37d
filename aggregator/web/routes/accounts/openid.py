"""Signing in through an OpenID Connect provider, and connecting an account to it."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from aggregator.accounts import identities
from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import FetchError, InputError, NotFoundError
from aggregator.lazy import lazy
from aggregator.settings import Settings
from aggregator.store.accounts.identities import Identity
from aggregator.store.engine.database import Database
from aggregator.web.access import attempts
from aggregator.web.access.attempts import Attempt
from aggregator.web.access.sign_in import check_password, sign_in
from aggregator.web.access.visitor import Reader, identify
from aggregator.web.paths import local_path
from aggregator.web.rendering import redirect, refuse, render
from aggregator.web.routes.accounts.account import PAGE as ACCOUNT_PAGE

if TYPE_CHECKING:
    from aggregator.accounts import openid
    from aggregator.fetch.client import fetcher_for
else:  # Authlib is in an extra
    openid = lazy("aggregator.accounts.openid")
    fetcher_for = lazy("aggregator.fetch.client:fetcher_for")

_CALLBACK = "/login/oidc/callback"

router = APIRouter()


@router.get("/login/oidc")
def leave_to_sign_in(
    request: Request, settings: AppSettings, wanted: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    attempt = attempts.new_attempt(0, local_path(wanted))
    try:
        response = RedirectResponse(_address_for(settings, attempt), 303)
    except FetchError as error:
        return redirect(request, "/login", _failed(settings, error), failed=True)
    attempts.remember(request, response, attempt)
    return response


@router.post(f"{ACCOUNT_PAGE}/oidc")
def leave_to_connect(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    current: Annotated[str, Form()] = "",
) -> Response:
    if user.has_password and not check_password(request, database, user.name, current):
        return refuse(request, ACCOUNT_PAGE, "That is not your current password.")
    attempt = attempts.new_attempt(user.id, ACCOUNT_PAGE)
    try:
        address = _address_for(settings, attempt)
    except FetchError as error:
        return refuse(request, ACCOUNT_PAGE, _failed(settings, error))
    # A page, since the content security policy lets no form lead to another site.
    response = render(request, "accounts/leaving.html", address=address, provider=settings.oidc.name)
    response.headers["refresh"] = f"0; url={address}"
    attempts.remember(request, response, attempt)
    return response


@router.post(f"{ACCOUNT_PAGE}/oidc/disconnect")
def disconnect(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    try:
        with database.write() as db:
            identities.disconnect(db, user)
    except InputError as error:
        return refuse(request, ACCOUNT_PAGE, str(error))
    return redirect(request, ACCOUNT_PAGE, f"You can no longer sign in with {settings.oidc.name}.")


@router.get(_CALLBACK)
def come_back(
    request: Request,
    database: AppDatabase,
    settings: AppSettings,
    state: str = "",
    code: str = "",
    error: str = "",
) -> Response:
    attempt = attempts.recall(request, state)
    if attempt is None:
        if identify(request, database, settings):  # as after going back
            return redirect(request, "/")
        problem = "That sign-in took too long, or began in another browser or at another address. Try again."
        return redirect(request, "/login", problem, failed=True)
    start = ACCOUNT_PAGE if attempt.user_id else "/login"
    try:
        if error or not code:
            raise FetchError(f"It answered “{error[:100] or 'no code'}”.")
        identity = _provider(settings).identity(code, attempt.nonce, attempt.verifier)
        response = _admit(request, database, settings, attempt, identity)
    except FetchError as fault:
        response = redirect(request, start, _failed(settings, fault), failed=True)
    except InputError as fault:
        response = redirect(request, start, str(fault), failed=True)
    attempts.forget(request, response, attempt)
    return response


def _admit(
    request: Request, database: Database, settings: Settings, attempt: Attempt, identity: Identity
) -> Response:
    if not attempt.user_id:
        response = redirect(request, attempt.wanted)
        with database.write() as db:
            sign_in(request, response, db, identities.user_for(db, settings.oidc, identity, utc_now()))
        return response
    user = identify(request, database, settings)
    if user is None or user.id != attempt.user_id:
        raise InputError("You were signed out meanwhile, so nothing was connected.")
    with database.write() as db:
        identities.connect(db, user.id, identity)
    return redirect(request, attempt.wanted, f"You can now sign in with {settings.oidc.name}.")


def _provider(settings: Settings) -> "openid.Provider":
    if not settings.oidc.issuer:
        raise NotFoundError("Signing in with OpenID Connect is not set up here.")
    return openid.Provider(fetcher_for(settings), settings.oidc, settings.server.public_url + _CALLBACK)


def _address_for(settings: Settings, attempt: Attempt) -> str:
    return _provider(settings).sign_in_address(attempt.state, attempt.nonce, attempt.verifier)


def _failed(settings: Settings, error: FetchError) -> str:
    return f"Signing in with {settings.oidc.name} failed. {error}"
