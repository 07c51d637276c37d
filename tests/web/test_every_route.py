"""Every route, as a stranger, as another user and twice. Declare new ones in tests/support/routes/."""

import re
import socket
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from aggregator.api.greader import BASES
from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.accounts.app_passwords import create_app_password, fever_key
from aggregator.store.accounts.users import update_user
from aggregator.store.engine.migrate import open_database
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.grouping.members import mark_placed
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.store.tables import whole_schema
from aggregator.web.forms.drawing import new_drawing
from tests.support.factory import Factory
from tests.support.walk import Access, World
from tests.support.web import serving, sign_in_token

SECRET = "zq7private"
ROUTES = [
    route
    for path in sorted((Path(__file__).parents[1] / "support" / "routes").glob("*.py"))
    for route in import_module(f"tests.support.routes.{path.stem}").ROUTES
]
CHANGING = [
    route
    for route in ROUTES
    if not route.line.startswith(("GET", "HEAD", *(f"POST {base}/" for base in BASES[1:])))
]
PARAMETER = re.compile(r"\{(\w+)(?::\w+)?\}")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("walk"))
    database = open_database(settings)
    with serving(settings, database) as site:
        make = Factory(database)
        other = make.user("bob")
        make.item(make.feed(other), "Bob's own news")
        with database.write() as db:
            password = create_app_password(db, other, "Phone", utc_now())
        yield site, make, other, password
    database.close()


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def refusing(host, *arguments, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", refusing)


@pytest.fixture(scope="module")
def untouched_world(shared):
    return new_world(*shared[:2])


@pytest.fixture
def world(route, shared, untouched_world):
    """Only the routes that are also tried as the owner can change a world."""
    return new_world(*shared[:2]) if route.access is Access.READER else untouched_world


def new_world(site, make):
    now, number = utc_now(), next(make.numbers)
    user = make.user(f"{SECRET}{number}")
    feed = make.feed(user, f"https://{SECRET}{number}.example.org/feed", title=SECRET, folder=SECRET)
    first, second, alone, read = (
        make.item(feed, f"Harbour {SECRET} {place}", f"The harbour {SECRET}.", now, author=SECRET)
        for place in range(4)
    )
    make.story(user, first, second)
    with site.database.write() as db:
        star_entries(db, user.id, [second], now)
        mark_stories_read(db, user.id, [read], now)
        mark_placed(db, [first, second, alone, read])  # or a sync app's request would wait for grouping
        folder_id = get_subscription(db, user.id, feed.id).folder_id
    return World(
        site, site.database, make, SECRET, user, feed.id, feed.feed_id, folder_id, first, second, first, alone
    )


def plain(line):
    return PARAMETER.sub("{}", line)


def rows_of(world):
    found = {}
    with world.database.read() as db:
        for table in whole_schema().sorted_tables:
            owner = table.c.id if table.name == "users" else table.c.get("user_id")
            if owner is not None:
                found[table.name] = sorted(map(repr, db.execute(select(table).where(owner == world.user.id))))
    return found


def all_rows(database):
    tables = [table for table in whole_schema().sorted_tables if table.name != "sent_forms"]
    with database.read() as db:
        return {table.name: set(map(repr, db.execute(select(table)))) for table in tables}


def sender(route, world, *, also_as_query=True, **more):
    method, pattern = route.line.split()
    values = route.values(world) | more

    def fill(match):
        return quote(str(values.pop(match[1]) if match[1] in values else getattr(world, match[1])))

    path = PARAMETER.sub(fill, pattern)
    files = {name: ("upload", values.pop(name)) for name in list(values) if isinstance(values[name], bytes)}
    body = {} if method in ("GET", "HEAD") else {"json": values} if route.as_json else {"data": values}

    def send(client, headers=None, query=None):
        query = (values if also_as_query and not route.as_json else {}) | (query or {})
        reply = client.request(method, path, params=query, headers=headers, files=files or None, **body)
        assert reply.status_code != 500
        assert "default-src" in reply.headers["content-security-policy"]
        return reply

    return send


def is_turned_away(reply):
    return reply.status_code == 401 or reply.headers.get("location", "").startswith("/login")


def test_every_route_is_declared(shared):
    served = {
        plain(f"{method} {route.path}")
        for route in iter_route_contexts(shared[0].app.routes)
        for method in route.methods or ["ANY"]
    }
    declared = {plain(route.line) for route in ROUTES}

    assert served <= declared, "Declare in tests/support/routes/:\n" + "\n".join(sorted(served - declared))
    assert declared <= served, "Declared but not served:\n" + "\n".join(sorted(declared - served))


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.line)
def test_route_keeps_others_out(route, world, shared):
    site, _, bob, app_password = shared
    owner, other, stranger = site.client(world.user), site.client(bob), site.stranger()
    send = sender(route, world)
    before = rows_of(world)

    as_stranger = send(stranger)
    as_other = send(other, {"X-CSRF-Token": other.csrf_token})
    replies = [as_stranger, as_other]
    if route.access is Access.TOKEN:
        replies += [
            send(owner, {"X-CSRF-Token": owner.csrf_token}),
            send(stranger, {"Authorization": f"Bearer {app_password}"}),
            send(
                stranger,
                {"Authorization": f"GoogleLogin auth={app_password}"},
                {"api_key": fever_key(bob.name, app_password)},
            ),
        ]
        assert as_stranger.status_code in (401, 403, 404) or as_stranger.json()["auth"] == 0
    if route.access in (Access.READER, Access.ADMIN):
        assert is_turned_away(as_stranger)
    if route.access is Access.ADMIN:
        assert as_other.status_code == 403
    if route.access is Access.READER and not route.line.startswith(("GET", "HEAD")):
        assert send(owner).status_code == 403
        assert send(owner, {"X-CSRF-Token": other.csrf_token}).status_code == 403

    for reply in replies:
        assert SECRET not in reply.text + str(reply.headers.multi_items())
    assert rows_of(world) == before
    if route.access is Access.READER:
        # Otherwise a wrong declaration would pass, by reaching nothing.
        assert send(owner, {"X-CSRF-Token": owner.csrf_token}).status_code not in (403, 404, 405, 422)


@pytest.mark.parametrize("route", CHANGING, ids=lambda route: route.line)
def test_twice_is_the_same_as_once(route, shared):
    site, make = shared[:2]
    world = new_world(site, make)
    send = (as_an_app if route.access is Access.TOKEN else as_a_browser)(route, world)

    first = send()
    after_once = all_rows(site.database)
    second = send()

    assert all_rows(site.database) == after_once
    if route.access is not Access.TOKEN:
        assert first.status_code not in (401, 403, 404, 405, 422)
        assert (second.status_code, second.headers.get("location")) == (
            first.status_code,
            first.headers.get("location"),
        )
        assert second.is_error or second.text == first.text
    elif "ClientLogin" not in route.line and "{token}" not in route.line:  # declared with false secrets
        assert first.status_code not in (401, 403, 404, 405, 422)


def as_a_browser(route, world):
    user = world.user
    if route.access is Access.ADMIN:
        user = user if "{subscription_id}" in route.line else world.make.user(f"admin{user.id}")
        with world.database.write() as db:
            update_user(db, user.id, is_admin=True)
    client = world.site.client(user)
    if route.access is Access.PUBLIC:
        client = world.site.stranger()
        client.csrf_token = sign_in_token(client)
    send = sender(route, world, csrf_token=client.csrf_token, drawing=new_drawing(""))
    return lambda: send(client)


def as_an_app(route, world):
    with world.database.write() as db:
        password = create_app_password(db, world.user, "Phone", utc_now())
    scheme = "Bearer " if route.as_json else "GoogleLogin auth="
    send, client = sender(route, world, also_as_query=False), world.site.stranger()
    query = {"api_key": fever_key(world.user.name, password)} if "fever" in route.line else {}
    return lambda: send(client, {"Authorization": scheme + password}, query)
