"""The administrator's pages for managing users."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from aggregator.accounts import management
from aggregator.accounts.passwords import MIN_LENGTH, hash_password
from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import InputError, NotFoundError
from aggregator.store.accounts.app_passwords import list_app_passwords
from aggregator.store.accounts.sessions import end_sessions
from aggregator.store.accounts.users import User, list_users
from aggregator.web.access.visitor import Admin
from aggregator.web.forms.edits import Was, edited
from aggregator.web.rendering import redirect, refuse, render

PAGE = "/admin/users"

router = APIRouter(prefix=PAGE)


def _other_user(admin: Admin, database: AppDatabase, user_id: int) -> User:
    """Administrators change their own password on the account page, which asks for the old one."""
    with database.read() as db:
        for user in list_users(db):
            if user.id == user_id != admin.id:
                return user
    raise NotFoundError("There is no such other user.")


OtherUser = Annotated[User, Depends(_other_user)]


@router.get("")
def users(request: Request, _admin: Admin, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        listed = list_users(db)
    by_proxy = bool(settings.server.auth_header)
    return render(request, "accounts/users.html", users=listed, by_proxy=by_proxy, min_length=MIN_LENGTH)


@router.post("")
def add(
    request: Request,
    _admin: Admin,
    database: AppDatabase,
    settings: AppSettings,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    is_admin: Annotated[bool, Form()] = False,
) -> Response:
    try:
        hashed = None if settings.server.auth_header and not password else hash_password(password)
        with database.write() as db:
            user = management.add_account(db, name, hashed, utc_now(), is_admin=is_admin)
    except InputError as error:
        return refuse(request, PAGE, str(error))
    return redirect(request, PAGE, f"Added {user.name}.")


@router.get("/{user_id}")
def user_page(request: Request, other: OtherUser, database: AppDatabase) -> Response:
    with database.read() as db:
        app_passwords = len(list_app_passwords(db, other.id))
    return render(
        request, "accounts/user.html", other=other, app_passwords=app_passwords, min_length=MIN_LENGTH
    )


@router.post("/{user_id}")
def change(
    request: Request,
    other: OtherUser,
    database: AppDatabase,
    was: Was,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    is_admin: Annotated[bool, Form()] = False,
    revoke_apps: Annotated[bool, Form()] = False,
) -> Response:
    new, apps = replace(other, **edited({"name": name, "is_admin": is_admin}, was)), ""
    try:
        hashed = hash_password(password) if password else None
        with database.write() as db:
            management.rename_user(db, other.id, new.name)
            management.set_admin(db, other, new.is_admin)
            if hashed:
                management.set_password(db, other.id, hashed)
            if hashed or revoke_apps:
                apps = management.settle_app_passwords(db, other.id, revoke=revoke_apps)
    except InputError as error:
        return refuse(request, f"{PAGE}/{other.id}", str(error))
    return redirect(request, PAGE, f"Saved {new.name}. {apps}".strip())


@router.post("/{user_id}/sign-out")
def sign_out(request: Request, other: OtherUser, database: AppDatabase) -> Response:
    with database.write() as db:
        end_sessions(db, other.id)
    return redirect(request, PAGE, f"{other.name} is signed out of every browser.")


@router.post("/{user_id}/delete")
def delete(
    request: Request, other: OtherUser, database: AppDatabase, name: Annotated[str, Form()] = ""
) -> Response:
    if name.strip() != other.name:
        return refuse(request, f"{PAGE}/{other.id}", f"To delete, type {other.name}.")
    with database.write() as db:
        management.remove_user(db, other)
    return redirect(request, PAGE, f"Deleted {other.name}.")
