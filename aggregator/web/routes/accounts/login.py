"""Signing in and out."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.settings import Settings
from aggregator.store.accounts.sessions import end_session
from aggregator.web.access.sign_in import check_password, set_cookie, sign_in
from aggregator.web.access.visitor import SESSION_COOKIE, Reader, guard_forms, identify
from aggregator.web.paths import local_path
from aggregator.web.reading.landing import landing_path
from aggregator.web.rendering import redirect, render

# Ties the form to one browser, so that another site cannot sign a reader in to an account of its own.
_FORM_COOKIE = "aggregator_login"

router = APIRouter()


async def _form_cookie(request: Request) -> str:
    value = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe(16)
    await guard_forms(request, f"stranger {value}")
    return value


def _page(
    request: Request, settings: Settings, wanted: str, username: str = "", *, failed: bool = False
) -> Response:
    return render(
        request,
        "accounts/login.html",
        401 if failed else 200,
        wanted=local_path(wanted),
        username=username,
        failed=failed,
        provider=settings.oidc.name if settings.oidc.issuer else "",
    )


@router.get("/login")
def login_page(
    request: Request,
    database: AppDatabase,
    settings: AppSettings,
    form_cookie: Annotated[str, Depends(_form_cookie)],
    wanted: Annotated[str, Query(alias="next")] = "/",
) -> Response:
    if identify(request, database, settings):
        return redirect(request, local_path(wanted))
    response = _page(request, settings, wanted)
    set_cookie(request, response, _FORM_COOKIE, form_cookie)
    return response


@router.post("/login", dependencies=[Depends(_form_cookie)])
def login(
    request: Request,
    database: AppDatabase,
    settings: AppSettings,
    username: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    user = check_password(request, database, username, password)
    if user is None:
        return _page(request, settings, wanted, username, failed=True)
    request.state.user = user
    with database.write() as db:
        path = local_path(wanted)
        response = redirect(request, landing_path(db, user.id) if path == "/" else path)
        sign_in(request, response, db, user)
    return response


@router.post("/logout")
def logout(request: Request, user: Reader, database: AppDatabase) -> Response:
    if request.state.session_id is None:
        return redirect(request, "/", "You did not sign in here, so there is no session to end.")
    with database.write() as db:
        end_session(db, user.id, request.state.session_id)
    response = redirect(request, "/login", "You are signed out.")
    set_cookie(request, response, SESSION_COOKIE, "")
    response.headers["clear-site-data"] = '"cache"'
    return response
