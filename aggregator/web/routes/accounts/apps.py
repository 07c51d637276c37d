"""App passwords, and how to connect an app."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, SiteUrl
from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import (
    create_app_password,
    list_app_passwords,
    revoke_app_password,
)
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, render

PAGE = "/settings/apps"

router = APIRouter(prefix=PAGE)


@router.get("")
def apps(request: Request, user: Reader, database: AppDatabase, site_url: SiteUrl) -> Response:
    with database.read() as db:
        listed = list_app_passwords(db, user.id)
    return render(request, "accounts/apps.html", app_passwords=listed, site_url=site_url)


@router.post("")
def create(
    request: Request,
    user: Reader,
    database: AppDatabase,
    site_url: SiteUrl,
    name: Annotated[str, Form()] = "",
    every_item: Annotated[bool, Form()] = False,
) -> Response:
    with database.write() as db:
        password = create_app_password(db, user, name, utc_now(), every_item)
    response = render(
        request, "accounts/new_app.html", name=name, password=password, site_url=site_url, here=PAGE
    )
    response.headers["cache-control"] = "no-store"
    return response


@router.post("/{password_id}/revoke")
def revoke(request: Request, user: Reader, database: AppDatabase, password_id: int) -> Response:
    with database.write() as db:
        revoke_app_password(db, user.id, password_id)
    return redirect(request, PAGE, "That app password no longer works.")
