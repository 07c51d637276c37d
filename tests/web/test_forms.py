"""What holds for every form. test_every_route.py sends each of them twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from aggregator.clock import utc_now
from aggregator.store.accounts import sent_forms
from aggregator.store.accounts.app_passwords import create_app_password, list_app_passwords
from aggregator.store.accounts.users import list_users
from aggregator.store.engine.database import Database
from aggregator.store.reading.stories import get_entry
from aggregator.store.tables import forms
from aggregator.web.access.visitor import SESSION_COOKIE
from tests.support.browser import LAN_HOST
from tests.support.forms import form_in
from tests.support.mail import mail_server
from tests.support.web import PASSWORD, serving

APPS, ACCOUNT, USERS = "/settings/apps", "/settings/account", "/admin/users"


def app_passwords(site):
    with site.database.read() as db:
        return [each.name for each in list_app_passwords(db, site.user.id)]


def is_unread(site, entry):
    with site.database.read() as db:
        return get_entry(db, site.user.id, entry).story_unread


@pytest.mark.both_databases
def test_requests_at_one_moment_to_two_servers_are_carried_out_once(site, settings):
    client = site.client(site.user)
    form = form_in(client, USERS, USERS).fill(name="bob", password="bob's password")
    with closing(Database(settings)) as database, serving(settings, database) as other:
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(form.send, [site.url + USERS, other.url + USERS] * 2))

        assert all("Added+bob" in reply.headers["set-cookie"] for reply in replies)
        with database.read() as db:
            assert len(list_users(db)) == 2


def test_reload_shows_the_same_app_password_but_only_to_its_session(site):
    client = site.client(site.user)
    form = form_in(client, APPS, APPS).fill(name="Phone")
    first = form.send()
    password = re.search(r"\b[a-z2-9]{24}\b", first.text)[0]
    form_in(client, "/").send("/feeds/refresh")

    assert password in form.send().text
    assert app_passwords(site) == ["Phone"]
    with site.database.read() as db:
        assert password not in repr(db.execute(select(forms.sent_forms)).all())
    form_in(client, "/").send("/logout")
    assert form.send().headers["location"] == "/login"


def test_a_new_page_or_a_program_can_ask_for_the_same_again(site):
    client = site.client()
    for _ in range(2):
        form_in(client, APPS, APPS).fill(name="Page").send()
        client.submit(APPS, name="Program")

    assert app_passwords(site) == ["Page", "Program"] * 2


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_after_another_change_the_same_form_is_meant_again(site, make, accept):
    entry, client = make.item(make.feed(site.user), "Ferry returns"), site.client()
    form = form_in(client, "/")

    form.send(f"/stories/{entry}/mark/read")
    form.send(f"/stories/{entry}/mark/unread", headers={"Accept": accept})
    assert is_unread(site, entry)
    form.send(f"/stories/{entry}/mark/read")
    assert not is_unread(site, entry)


def test_undo_outlasts_a_double_click_and_a_reload_but_not_another_page(site, make):
    entry, client = make.item(make.feed(site.user), "Ferry returns"), site.client()
    form = form_in(client, "/").fill(shown=entry)

    pages = [form.send("/stories/read-all", follow=True) for _ in range(2)] + [client.get("/")]

    assert all("Marked 1 story read" in page.text for page in pages)
    (undo,) = {re.search(r'formaction="(/stories/undo/[^"]+)"', page.text)[1] for page in pages}
    assert "Marked 1 story" not in client.get("/all").text + client.get("/").text
    form_in(client, pages[-1]).send(undo)
    assert is_unread(site, entry)


def test_second_click_on_change_password_keeps_the_reader_signed_in(site):
    client = site.client(site.user)
    old_cookie = client.cookies[SESSION_COOKIE]
    form = form_in(client, ACCOUNT, f"{ACCOUNT}/password")
    form.fill(current=PASSWORD, password="another one", repeated="another one").send()
    client.cookies.set(SESSION_COOKIE, old_cookie, domain="127.0.0.1")  # the first answer was never read

    page = form.send(follow=True)

    assert page.url.path == ACCOUNT and "Your password is set" in page.text


def test_uploads_are_told_apart_by_their_contents(site):
    form = form_in(site.client(), "/feeds/transfer", "/feeds/import")
    one, again, other = (
        form.send(files={"file": ("feeds.txt", f"https://{name}.example.org/feed".encode())})
        for name in "aab"
    )

    assert one.text == again.text != other.text
    assert "b.example.org" in form.client.get("/feeds").text


@pytest.mark.parametrize("days", [-1, 365])
def test_a_form_that_a_dead_server_left_unfinished_is_given_up(database, days):
    now = utc_now()
    with database.write() as db:
        sent_forms.add_form(db, "digest", now + timedelta(days=days))
        assert sent_forms.find_form(db, "digest", now) is None
        sent_forms.add_form(db, "digest", now)
        assert sent_forms.find_form(db, "digest", now) == (None, False)


DIGEST = {"address": "nobody", "at": "06:15", "time_zone": "Europe/Oslo", "days": ["1", "4"], "enabled": None}
WEBHOOK = {"url": "https://example.org/<hook>", "field": "author", "pattern": "(", "is_regex": "true"}


@pytest.mark.parametrize(
    ("page", "action", "typed"),
    [
        ("/settings/digest", "/settings/digest", DIGEST),
        ("/settings/digest", "/settings/digest", DIGEST | {"address": "a@example.org", "length": "9999"}),
        ("/settings/outputs", "/settings/outputs/webhooks", WEBHOOK),
        ("/settings/outputs", "/settings/outputs/feeds", {"view": "search", "q": " "}),
        (USERS, USERS, {"name": 'not "a" name', "password": "their secret", "is_admin": "true"}),
        (APPS, APPS, {"name": "x" * 101, "every_item": "true"}),
        ("/feeds/1/edit", "/feeds/1/address", {"url": "ftp://example.org/feed"}),
        ("/feeds/1/edit", "/feeds/1/access", {"username": "me", "headers": "No colon\nAt all"}),
        ("/feeds", "/feeds/bulk", {"action": "move", "folder": "Café"}),
        ("/discover/profile", "/discover/profile/concepts/set", {"key": "tide", "weight": "heavy"}),
    ],
)
def test_a_refused_form_comes_back_as_it_was_filled_in(site, make, page, action, typed):
    make.feed(site.user)
    client = site.client(site.user)
    form = form_in(client, page, action).fill(**typed)

    reply = form.send()

    assert reply.status_code == 400 and 'class="notice flash error"' in reply.text
    assert "their secret" not in reply.text
    again = form_in(client, reply, action)
    for name in typed.keys() - {"password"}:
        assert again.values.get(name, []) == form.values[name]
    assert again.send().status_code == 400
    assert "flash error" not in client.get(page).text


@pytest.mark.parametrize(
    ("page", "action", "meanwhile", "edit"),
    [
        ("/feeds/1/edit", "/feeds/1/edit", {"paused": "true", "folder": "Kept"}, {"title": "Mine"}),
        ("/settings", "/settings", {"layout": "cards", "grouping": None}, {"theme": "dark"}),
        ("/settings/digest", "/settings/digest", {"enabled": None}, {"length": "12"}),
        (f"{USERS}/2", f"{USERS}/2", {"is_admin": "true"}, {"name": "robert"}),
    ],
)
def test_an_old_page_saves_only_what_was_edited_on_it(site, make, page, action, meanwhile, edit):
    make.feed(site.user), make.user("bob")
    client = site.client(site.user)
    form_in(client, "/settings/digest", "/settings/digest").fill(address="a@example.org").send()
    old = form_in(client, page, action)
    expected = form_in(client, page, action).fill(**meanwhile)
    expected.send()

    assert old.fill(**edit).send().status_code == 303

    saved = form_in(client, page, action).values
    for name in meanwhile | edit:
        assert saved.get(name, []) == expected.fill(**edit).values[name]


@pytest.mark.parametrize(("page", "action"), [(ACCOUNT, f"{ACCOUNT}/password"), (f"{USERS}/1", f"{USERS}/1")])
@pytest.mark.parametrize("revoke", [None, "true"])
def test_a_new_password_comes_with_an_offer_to_revoke_app_passwords(site, make, page, action, revoke):
    with site.database.write() as db:
        create_app_password(db, site.user, "Phone", utc_now())
    client = site.client(site.user if page == ACCOUNT else make.user("root", is_admin=True))
    assert 'name="revoke_apps"' in client.get(page).text
    form = form_in(client, page, action).fill(
        current=PASSWORD, password="another one", repeated="another one"
    )

    reply = form.fill(revoke_apps=revoke).send(follow=True)

    assert f"1 app password is {'revoked' if revoke else 'still valid'}" in reply.text
    assert app_passwords(site) == ([] if revoke else ["Phone"])


def test_the_test_mail_goes_to_the_address_that_was_typed(settings, database):
    with mail_server() as mail, serving(mail.used_by(settings), database) as site:
        client, page = site.client(), "/settings/digest"
        form_in(client, page, page).fill(address="old@example.org").send()
        form = form_in(client, page, page).fill(address="new@example.org", then_test="true")
        form.send(), form.send()

    assert mail.recipients == [["new@example.org"]]


def sign_in_on(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").dblclick()
    page.wait_for_selector("#sidebar")


def test_back_after_signing_out_shows_nothing_private(site, make, open_page):
    make.item(make.feed(site.user), "Only for Alice")
    site.sign_in(site.user), site.sign_in(make.user("bob"))
    url = site.url.replace("127.0.0.1", LAN_HOST)
    page = open_page(url)
    sign_in_on(page, site.user.name)
    page.goto(f"{url}/all")
    kept = page.context.new_page()
    kept.goto(url)
    kept.get_by_text("Only for Alice").wait_for()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/login")

    for _ in range(2):
        page.go_back()
        assert "Only for Alice" not in page.content()

    # Playwright switches off the cache of whole pages, so the second tab stands in for one from there.
    sign_in_on(page, "bob")
    kept.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    kept.get_by_text("Only for Alice").wait_for(state="detached")
