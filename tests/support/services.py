"""Read-later services and ntfy on loopback, answering as their documentation and source say."""

import json
from base64 import b64encode
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from tests.support.http import Server

SECRET = "s3cr3t-zq9"
CREDENTIALS = {
    "wallabag": {
        "client_id": "1_a",
        "client_secret": SECRET,
        "username": "zoë",
        "password": f"{SECRET} &é",
    },
    "readeck": {"token": SECRET},
    "linkding": {"token": SECRET},
    "instapaper": {"username": "zoe@example.org", "password": f"{SECRET}:é"},
}


@contextmanager
def service(kind):
    """What it has taken is in `saved`, as dictionaries."""
    with Server() as server:
        server.saved = []
        for path, answer in _APIS[kind](server.saved).items():
            server.add(path, _behaviour(answer))
        yield server


def _behaviour(answer):
    def behave(exchange):
        seen = exchange.server.requests[-1]
        if seen.headers.get("content-type", "").startswith("application/json"):
            given = json.loads(seen.body)
        else:
            given = dict(parse_qsl(seen.body.decode() or urlsplit(seen.path).query))
        status, body = answer(seen.method, seen.headers.get("authorization"), given)
        exchange.send(status, json.dumps(body).encode())

    return behave


def _wallabag(saved):
    def token(method, _, given):
        if given != {"grant_type": "password", **CREDENTIALS["wallabag"]}:
            return 400, {"error": "invalid_grant"}
        return 200, {"access_token": "issued", "expires_in": 3600, "token_type": "bearer"}

    def entries(method, authorization, given):
        if authorization != "Bearer issued":
            return 401, {"error": "invalid_grant"}
        saved.append(given)
        return 200, {"id": len(saved), **given}

    return {"/oauth/v2/token": token, "/api/entries.json": entries}


def _readeck(saved):
    def answer(method, authorization, given):
        if authorization != f"Bearer {SECRET}":
            return 401, {"status": 401, "message": "Unauthorized"}
        if method == "GET":
            return 200, {"provider": {}, "user": {"username": "zoe"}}
        if not given["url"].startswith("http"):
            return 422, {"is_valid": False}
        saved.append(given)
        return 202, {"status": 202, "message": "Link submited"}

    return {"/api/profile": answer, "/api/bookmarks": answer}


def _linkding(saved):
    def answer(method, authorization, given):
        if authorization != f"Token {SECRET}":
            return 401, {"detail": "Invalid token."}
        known = next((each for each in saved if each["url"] == given.get("url")), None)
        if method == "GET":
            return 200, {"bookmark": known} if "url" in given else {"count": len(saved), "results": saved[:1]}
        if len(given["title"]) > 512:
            return 400, {"title": ["Ensure this field has no more than 512 characters."]}
        if known:
            known.update({"notes": "", **given})
        else:
            saved.append(given)
        return 201, {"id": len(saved), **given}

    return {"/api/bookmarks/": answer, "/api/bookmarks/check/": answer}


def _instapaper(saved):
    basic = b64encode("{username}:{password}".format(**CREDENTIALS["instapaper"]).encode()).decode()

    def answer(method, authorization, given):
        if authorization != f"Basic {basic}":
            return 403, 403
        if "url" not in given:
            return 200, 200
        saved.append(given)
        return 201, 201

    return {"/api/authenticate": answer, "/api/add": answer}


def _ntfy(saved):
    def publish(method, authorization, given):
        if authorization != f"Bearer tk_{SECRET}":
            return 401, {"code": 40101, "http": 401, "error": "unauthorized"}
        saved.append(given)
        return 200, {"id": "a", "event": "message", "topic": given["topic"]}

    return {"/": publish}


def ntfy_url(server, token=SECRET):
    return f"ntfy://127.0.0.1:{server.port}/news?token=tk_{token}"


_APIS = {
    "wallabag": _wallabag,
    "readeck": _readeck,
    "linkding": _linkding,
    "instapaper": _instapaper,
    "ntfy": _ntfy,
}
