from aggregator.store.accounts.app_passwords import create_app_password, list_app_passwords
from aggregator.store.accounts.sessions import list_sessions, start_session
from tests.support.factory import NOON
from tests.support.walk import Access, Route
from tests.support.web import PASSWORD


def a_session(world):
    with world.database.write() as db:
        start_session(db, world.user.id, NOON, world.secret)
        return {"session_id": list_sessions(db, world.user.id, NOON)[-1].id}


def an_app_password(world):
    with world.database.write() as db:
        create_app_password(db, world.user, world.secret, NOON)
        return {"password_id": list_app_passwords(db, world.user.id)[-1].id}


def a_new_password(world):
    return {"current": PASSWORD, "password": "another one", "repeated": "another one"}


def the_owner(world):
    return {"user_id": world.user.id, "name": world.user.name, "password": "taken over"}


ROUTES = [
    Route("GET /healthz", Access.PUBLIC),
    Route("HEAD /healthz", Access.PUBLIC),
    Route("GET /metrics", Access.ADMIN),
    Route("GET /login", Access.PUBLIC),
    Route("POST /login", Access.PUBLIC, lambda world: {"username": world.user.name, "password": PASSWORD}),
    Route("GET /login/oidc", Access.PUBLIC),
    Route("GET /login/oidc/callback", Access.PUBLIC),
    Route("POST /logout"),
    Route("POST /settings/account/oidc"),
    Route("POST /settings/account/oidc/disconnect"),
    Route("GET /settings/account"),
    Route("POST /settings/account/password", values=a_new_password),
    Route("POST /settings/account/sessions/revoke"),
    Route("POST /settings/account/sessions/{session_id}/revoke", values=a_session),
    Route("GET /settings/apps", values=an_app_password),
    Route("POST /settings/apps", values=lambda world: {"name": "Phone"}),
    Route("POST /settings/apps/{password_id}/revoke", values=an_app_password),
    Route("GET /admin/users", Access.ADMIN),
    Route("POST /admin/users", Access.ADMIN, lambda world: {"name": "intruder", "password": "let me in"}),
    Route("GET /admin/users/{user_id}", Access.ADMIN, lambda world: {"user_id": world.user.id}),
    Route("POST /admin/users/{user_id}", Access.ADMIN, the_owner),
    Route("POST /admin/users/{user_id}/sign-out", Access.ADMIN, the_owner),
    Route("POST /admin/users/{user_id}/delete", Access.ADMIN, the_owner),
]
