import re
from datetime import timedelta

import pytest

from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import create_app_password
from aggregator.store.accounts.sessions import IDLE_LIMIT, list_sessions, start_session
from aggregator.store.accounts.users import password_hash, user_called
from aggregator.store.engine.statistics import statistics
from aggregator.web.access.throttle import (
    FOR_ACCOUNT,
    FOR_ACCOUNT_FROM_ADDRESS,
    FROM_ADDRESS,
    WINDOW,
    Throttle,
)
from aggregator.web.access.visitor import SESSION_COOKIE
from tests.support.factory import NOON
from tests.support.web import PASSWORD, log_in, serving

ACCOUNT = "/settings/account"


@pytest.fixture
def admin(site):
    return site.client(site.user)


def is_signed_in(client):
    return client.get(ACCOUNT).status_code == 200


def test_first_password_ends_local_mode_and_keeps_the_data(site, make):
    make.feed(site.user, title="Harbour Post")
    client = site.client()

    client.submit(f"{ACCOUNT}/password", username="alice", password=PASSWORD, repeated=PASSWORD)

    assert "Harbour Post" in client.get(ACCOUNT).text
    stranger = site.stranger()
    assert stranger.get(ACCOUNT).headers["location"] == "/login?next=%2Fsettings%2Faccount"
    assert log_in(stranger, "Alice", PASSWORD, next=ACCOUNT).headers["location"] == ACCOUNT
    assert "Harbour Post" in stranger.get(ACCOUNT).text


def test_only_hashes_are_stored_and_the_cookie_is_guarded(site, admin, database, settings):
    client = site.stranger()
    cookie = log_in(client, "admin", PASSWORD).headers["set-cookie"]

    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    with database.read() as db:
        assert password_hash(db, site.user.id).startswith("$argon2id$")
    stored = b"".join(path.read_bytes() for path in settings.data_dir.glob("aggregator.db*"))
    assert client.cookies[SESSION_COOKIE].encode() not in stored


@pytest.mark.parametrize("name, password", [("admin", "wrong"), ("nobody", PASSWORD), ("a\0", ""), ("", "")])
def test_wrong_name_or_password_gets_one_answer(site, admin, name, password):
    client = site.stranger()
    assert "do not match" in log_in(client, name, password).text
    assert not is_signed_in(client)


@pytest.mark.parametrize("target", ["//evil.example", "https://evil.example", "/\\evil.example", "/\tx"])
def test_signing_in_never_leads_to_another_site(site, admin, target):
    assert log_in(site.stranger(), "admin", PASSWORD, next=target).headers["location"] == "/"


def test_another_browsers_login_form_is_refused(site, admin):
    token = re.search(r'name="csrf_token" value="(\w+)"', site.stranger().get("/login").text)[1]
    reply = site.stranger().post(
        "/login", data={"username": "admin", "password": PASSWORD, "csrf_token": token}
    )
    assert reply.status_code == 403


def test_signing_out_ends_the_session_on_the_server(site, admin):
    thief = site.stranger()
    thief.cookies.update(admin.cookies)
    assert is_signed_in(thief)
    admin.submit("/logout")
    assert not is_signed_in(thief)


def test_sessions_can_be_revoked(site, admin, database):
    second, third = site.client(site.user), site.client(site.user)
    with database.read() as db:
        newest = max(session.id for session in list_sessions(db, site.user.id, utc_now()))

    admin.submit(f"{ACCOUNT}/sessions/{newest}/revoke")
    assert [is_signed_in(each) for each in (admin, second, third)] == [True, True, False]
    admin.submit(f"{ACCOUNT}/sessions/revoke")
    assert [is_signed_in(each) for each in (admin, second)] == [True, False]
    assert admin.submit(f"{ACCOUNT}/sessions/{10**30}/revoke").status_code == 404


@pytest.mark.parametrize("days, alive", [(-1, True), (1, False)])
def test_idle_session_ends_and_use_renews_it(site, admin, database, days, alive):
    began = utc_now()
    with database.write() as db:
        token = start_session(db, site.user.id, began - IDLE_LIMIT - timedelta(days=days))
    client = site.stranger()
    client.cookies.set(SESSION_COOKIE, token)

    assert is_signed_in(client) == alive
    with database.read() as db:
        assert (list_sessions(db, site.user.id, began)[0].used_at >= began) == alive


def test_changing_the_password_needs_the_old_one_and_signs_others_out(site, admin):
    elsewhere = site.client(site.user)
    new = {"password": "a new secret", "repeated": "a new secret"}

    for fields, fault in [
        (new | {"current": "guess"}, "not your current"),
        (new | {"current": PASSWORD, "repeated": "a slip"}, "differ"),
        ({"current": PASSWORD, "password": "short", "repeated": "short"}, "between 8"),
    ]:
        assert fault in admin.submit(f"{ACCOUNT}/password", follow=True, **fields).text
    assert is_signed_in(elsewhere)
    admin.submit(f"{ACCOUNT}/password", current=PASSWORD, **new)

    assert is_signed_in(admin) and not is_signed_in(elsewhere)
    assert log_in(site.stranger(), "admin", PASSWORD).status_code == 401


def test_guessing_is_stopped_until_a_reset(site, admin, cli):
    client = site.stranger()
    for number in range(FOR_ACCOUNT_FROM_ADDRESS):
        client.headers["X-Forwarded-For"] = f"192.0.2.{number}"  # not from a trusted proxy
        assert log_in(client, "admin", "guess").status_code == 401

    refused = log_in(client, "ADMIN", PASSWORD)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= WINDOW.total_seconds()

    cli("users", "password", input="after the reset\n")
    assert log_in(client, "admin", "after the reset").status_code == 303
    assert not is_signed_in(admin)


@pytest.mark.parametrize(
    "attempt, limit",
    [
        (lambda n: ("alice", f"2001:db8::{n:x}"), FOR_ACCOUNT_FROM_ADDRESS),
        (lambda n: (f"user{n}", "192.0.2.1"), FROM_ADDRESS),
        (lambda n: ("alice", f"192.0.2.{n}"), FOR_ACCOUNT),
    ],
)
def test_throttle_limits(attempt, limit):
    throttle = Throttle()
    assert [throttle.begin(*attempt(n), NOON) for n in range(limit + 1)] == [None] * limit + [WINDOW]
    assert throttle.begin("bob", "198.51.100.1", NOON) is None
    assert throttle.begin(*attempt(0), NOON + WINDOW) is None


def test_administrator_manages_users(site, admin, make, database):
    admin.submit("/admin/users", name="bob", password=PASSWORD)
    assert "already a user" in admin.submit("/admin/users", name="BOB", password=PASSWORD, follow=True).text
    bob = site.stranger()
    log_in(bob, "bob", PASSWORD)
    with database.read() as db:
        user = user_called(db, "bob")
    make.item(make.feed(user, access={"password": "feed secret"}))
    page = f"/admin/users/{user.id}"

    assert bob.get("/admin/users").status_code == 403
    admin.submit(page, name="robert", is_admin="true")
    assert bob.get("/admin/users").status_code == 200
    admin.submit(page, name="robert", password="chosen by admin")
    assert not is_signed_in(bob)
    admin.submit(f"{page}/delete", name="bob")
    assert log_in(bob, "robert", "chosen by admin").status_code == 303
    admin.submit(f"{page}/delete", name="robert")
    assert not is_signed_in(bob)
    with database.read() as db:
        assert statistics(db, NOON).items == 0
    assert admin.submit(f"/admin/users/{site.user.id}/delete", name="admin").status_code == 404


def test_adding_a_user_cannot_lock_the_local_one_out(site):
    client = site.client()
    assert "locked out" in client.submit("/admin/users", name="bob", password=PASSWORD, follow=True).text
    assert is_signed_in(client)


def test_app_password_is_shown_once_and_can_be_revoked(site, admin):
    made = admin.submit("/settings/apps", name="<b>Phone")
    password = re.search(r'id="app-password">(\w+)', made.text)[1]
    listing = admin.get("/settings/apps").text
    login = {"Email": "admin", "Passwd": password}

    assert made.headers["cache-control"] == "no-store"
    assert password not in listing and "&lt;b&gt;Phone" in listing
    assert log_in(site.stranger(), "admin", password).status_code == 401
    assert site.stranger().post("/accounts/ClientLogin", data=login).status_code == 200
    admin.submit(re.search(r'formaction="(/settings/apps/\d+/revoke)"', listing)[1])
    assert site.stranger().post("/accounts/ClientLogin", data=login).status_code == 401


def test_health_fails_while_a_job_is_stalled(settings, database):
    stalled = []
    with serving(settings, database, lambda: stalled) as site:
        client = site.stranger()
        assert client.get("/healthz").status_code == 200
        stalled.append("group")
        reply = client.get("/healthz")
        assert (reply.status_code, reply.text) == (503, "failing: group\n")
        assert "aggregator_jobs_stalled 1.0" in client.get("/metrics").text


def test_metrics_take_an_administrators_app_password(site, admin, make, database):
    bob = make.user("bob")
    make.item(make.feed(bob))
    with database.write() as db:
        mine, bobs = (create_app_password(db, user, "Prometheus", NOON) for user in (site.user, bob))
    client = site.stranger()

    assert "aggregator_items 1.0" in client.get("/metrics", headers={"Authorization": f"Bearer {mine}"}).text
    assert client.get("/metrics", auth=("admin", mine)).status_code == 200
    assert client.get("/metrics", auth=("bob", bobs)).status_code == 403
    assert client.get("/metrics", auth=("admin", PASSWORD)).status_code == 401
    assert client.get("/metrics", headers={"Authorization": "Basic ???"}).status_code == 401
