"""The real application served on loopback, and a client that behaves like a browser."""

import re
import threading
from contextlib import contextmanager

import httpx
import pytest

from aggregator.accounts.management import set_password
from aggregator.accounts.passwords import hash_password
from aggregator.clock import utc_now
from aggregator.store.accounts.sessions import find_session, start_session
from aggregator.store.accounts.users import ensure_first_user, password_hash
from aggregator.web.access.visitor import SESSION_COOKIE
from aggregator.web.app import create_app
from aggregator.web.server import build_server, listen

PASSWORD = "correct horse"
_HASHED = hash_password(PASSWORD)


class Client(httpx.Client):
    """Follows no redirect unless asked."""

    def __init__(self, url, csrf_token=""):
        super().__init__(base_url=url, trust_env=False, verify=False, timeout=60)
        self.csrf_token = csrf_token

    def submit(self, path, files=None, follow=False, **fields):
        """Posts a form with the CSRF token."""
        data = {"csrf_token": self.csrf_token, **fields}
        return self.post(path, data=data, files=files, follow_redirects=follow)


def sign_in_token(client):
    return re.search(r'name="csrf_token" value="(\w+)"', client.get("/login").text)[1]


def log_in(client, username, password, **fields):
    """Fills in the sign-in form."""
    token = sign_in_token(client)
    return client.submit("/login", csrf_token=token, username=username, password=password, **fields)


class Site:
    def __init__(self, app, url, database):
        self.app, self.url, self.database = app, url, database
        self.clients = []
        with database.write() as db:
            self.user = ensure_first_user(db, utc_now())

    def stranger(self):
        """A client with no session and no CSRF token."""
        self.clients.append(Client(self.url))
        return self.clients[-1]

    def client(self, user=None):
        """With no user, the first one in local mode. With one, signed in, which ends local mode."""
        client, session_id = self.stranger(), None
        if user:
            token = self.sign_in(user)
            client.cookies.set(SESSION_COOKIE, token, domain="127.0.0.1")
            with self.database.read() as db:
                session_id = find_session(db, token, utc_now()).session_id
        owner = f"user {(user or self.user).id} session {session_id}"
        client.csrf_token = self.app.state.signer.sign("csrf", owner)
        return client

    def sign_in(self, user):
        """Gives the user PASSWORD unless they have one, and returns a session cookie's value."""
        with self.database.write() as db:
            if not password_hash(db, user.id):
                set_password(db, user.id, _HASHED)
            return start_session(db, user.id, utc_now())


@contextmanager
def serving(settings, database, stalled_jobs=list):
    """No background job runs."""
    app = create_app(settings, database, stalled_jobs)
    server = build_server(app)
    listener = listen("127.0.0.1", 0)
    site = Site(app, f"http://127.0.0.1:{listener.getsockname()[1]}", database)
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    try:
        yield site
    finally:
        for client in site.clients:
            client.close()
        # Not waited for: uvicorn sleeps for a fifth of a second on its way out.
        server.should_exit = True


@pytest.fixture
def site(settings, database):
    with serving(settings, database) as site:
        yield site
