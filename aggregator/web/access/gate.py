"""What every request passes through: proxies, the path prefix, local mode, size limits and headers."""

import re
from ipaddress import ip_address
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from aggregator.settings import ServerSettings
from aggregator.store.accounts.users import has_accounts
from aggregator.store.engine.database import Database

MAX_BODY_MEGABYTES = 4
MAX_UPLOAD_MEGABYTES = 64
LOCAL_ONLY = (
    "Aggregator has no password yet, so it answers only at localhost and never through a proxy. "
    "Set one with: aggregator users password"
)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "media-src 'self' https: http:; connect-src 'self'; manifest-src 'self'; frame-src 'self' https:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)
# A route that sets one of these itself keeps its own value.
_DEFAULT_HEADERS = (
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
)
_PROXY_HEADERS = (b"forwarded", b"x-forwarded-", b"x-real-ip", b"via", b"cf-connecting-ip")
# Sync apps append their paths to an address that may have been typed with a slash at its end.
_SPARE_SLASH = re.compile(r"/(?=/accounts/ClientLogin$|/reader/(api/0|atom)/)")
# RSS Guard adds FreshRSS's path to whatever address it is given.
_SPARE_BASE = re.compile(r"(/api/(?:greader\.php|newsflash))/+api/greader\.php(?=/)")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """Sets `request.state.is_local` and `request.state.from_trusted_proxy`."""

    def __init__(self, app: ASGIApp, server: ServerSettings, database: Database) -> None:
        self._app, self._server, self._database = app, server, database
        self._prefix = unquote(urlsplit(server.public_url).path)
        proxies = [str(network) for network in server.trusted_proxies]
        self._app_behind_proxy = cast(ASGIApp, ProxyHeadersMiddleware(cast(Any, app), proxies))
        self._known_to_have_accounts = bool(server.auth_header)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        send = _adding_headers(send)
        headers = Headers(scope=scope)
        peer = scope["client"][0] if scope.get("client") else ""
        is_local, is_trusted = _is_local(peer, headers), self._is_trusted(peer)
        if not is_local and not await self._has_accounts():
            await PlainTextResponse(LOCAL_ONLY, 403)(scope, receive, send)
            return
        is_upload = headers.get("content-type", "").startswith("multipart/form-data")
        megabytes = MAX_UPLOAD_MEGABYTES if is_upload else MAX_BODY_MEGABYTES
        if int(headers.get("content-length", 0)) > megabytes * 2**20:
            await PlainTextResponse(_too_large(megabytes), 413)(scope, receive, send)
            return
        scope.setdefault("state", {}).update(is_local=is_local, from_trusted_proxy=is_trusted)
        scope["path"] = _SPARE_SLASH.sub("", _SPARE_BASE.sub(r"\1", scope["path"], count=1), count=1)
        self._mount_under_prefix(scope)
        app = self._app_behind_proxy if is_trusted else self._app
        await app(scope, _limited(receive, megabytes), send)

    def _is_trusted(self, peer: str) -> bool:
        return bool(peer) and any(ip_address(peer) in network for network in self._server.trusted_proxies)

    async def _has_accounts(self) -> bool:
        def look() -> bool:
            with self._database.read() as db:
                return has_accounts(db)

        if not self._known_to_have_accounts:
            self._known_to_have_accounts = await run_in_threadpool(look)
        return self._known_to_have_accounts

    def _mount_under_prefix(self, scope: Scope) -> None:
        """Proxies differ in whether they pass the prefix on."""
        scope["root_path"] = self._prefix
        if scope["path"] == self._prefix:
            scope["path"] += "/"
        elif not scope["path"].startswith(f"{self._prefix}/"):
            scope["path"] = self._prefix + scope["path"]


def _is_local(peer: str, headers: Headers) -> bool:
    """A foreign Host on loopback is a proxy, or a web page that has pointed its own name at us."""
    host = headers.get("host", "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    is_proxied = any(key.startswith(_PROXY_HEADERS) for key, _ in headers.raw)
    return not is_proxied and is_loopback(name) and is_loopback(peer)


def _too_large(megabytes: int) -> str:
    return f"The request is larger than the limit of {megabytes} MB."


def _limited(receive: Receive, megabytes: int) -> Receive:
    """A chunked body declares no length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > megabytes * 2**20:
            raise HTTPException(413, _too_large(megabytes))
        return message

    return counting


def _adding_headers(send: Send) -> Send:
    async def adding(message: Message) -> None:
        if message["type"] == "http.response.start":
            own = message.get("headers", [])
            names = {name for name, _ in own}
            message["headers"] = [*own, *(header for header in _DEFAULT_HEADERS if header[0] not in names)]
        await send(message)

    return adding
