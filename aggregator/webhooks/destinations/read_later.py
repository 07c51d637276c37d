"""The APIs of Wallabag, Readeck, Linkding and Instapaper."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from typing import ClassVar
from urllib.parse import urlencode

from aggregator.errors import FetchError
from aggregator.fetch.messages import Access, Reply, Request
from aggregator.values.destinations import Kind, Link
from aggregator.webhooks.messages import TIMEOUT_SECONDS

_DENIED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_INVALID = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
_REDIRECTS = "The server redirects. Give its present address, with no sign-in page in front of it."
_LONGEST_TITLE = 500  # Linkding refuses one over 512


class AnswerError(FetchError):
    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply


class CredentialsError(FetchError):
    """Asking again will not help until the user has changed them."""


@dataclass(frozen=True, repr=False)
class Account(ABC):
    """No message quotes a reply, which might repeat a secret."""

    address: str
    credentials: Mapping[str, str]
    tags: list[str]
    fetch: Callable[[Request], Reply]
    allow_private: bool

    signs_in_with: ClassVar[str] = "API token"

    @abstractmethod
    def check(self) -> None:
        """Signs in, and saves nothing."""

    @abstractmethod
    def save(self, link: Link) -> None: ...

    def _ask(
        self,
        path: str,
        access: Access,
        *,
        form: Mapping[str, str] | None = None,
        data: Mapping[str, object] | None = None,
        denied: tuple[int, ...] = _DENIED,
    ) -> Reply:
        body, media_type = None, ""
        if form:
            body, media_type = urlencode(form).encode(), "application/x-www-form-urlencoded"
        elif data:
            body, media_type = json.dumps(data).encode(), "application/json"
        request = Request(
            self.address + path,
            allow_private=self.allow_private,
            accept="application/json",
            access=access,
            headers={"Content-Type": media_type},
            body=body,
            before_each_hop=_first_hop_only(),
            timeout=TIMEOUT_SECONDS,
        )
        reply = self.fetch(request)
        if HTTPStatus.MULTIPLE_CHOICES <= reply.status < HTTPStatus.BAD_REQUEST:
            raise FetchError(_REDIRECTS)
        if reply.status in denied:
            raise CredentialsError(f"{self._name} refused the {self.signs_in_with} (HTTP {reply.status}).")
        if reply.status in _INVALID and body:
            raise AnswerError(f"{self._name} refused the link (HTTP {reply.status}).", reply)
        if not reply.ok:
            raise AnswerError(reply.problem, reply)
        return reply

    def _field(self, reply: Reply, name: str) -> object:
        try:
            return json.loads(reply.body)[name]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._strange(reply) from None

    def _expect(self, reply: Reply, status: HTTPStatus) -> None:
        if reply.status != status:
            raise self._strange(reply)

    def _strange(self, reply: Reply) -> AnswerError:
        return AnswerError(
            f"The answer is not one that {self._name} gives. Is the address right, "
            "with no sign-in page in front of it?",
            reply,
        )

    @property
    def _name(self) -> str:
        return type(self).__name__


class Wallabag(Account):
    signs_in_with = "client ID, client secret, user name or password"

    def check(self) -> None:
        self._sign_in()

    def save(self, link: Link) -> None:
        form = {"url": link.url, "title": link.title, "tags": ",".join(self.tags)}
        self._field(self._ask("/api/entries.json", self._sign_in(), form=form), "id")

    def _sign_in(self) -> Access:
        form = {"grant_type": "password", **self.credentials}
        reply = self._ask("/oauth/v2/token", Access(), form=form, denied=(HTTPStatus.BAD_REQUEST, *_DENIED))
        return _token("Bearer", self._field(reply, "access_token"))


class Readeck(Account):
    def check(self) -> None:
        self._field(self._ask("/api/profile", self._access), "user")

    def save(self, link: Link) -> None:
        data = {"url": link.url, "title": link.title, "labels": self.tags}
        self._expect(self._ask("/api/bookmarks", self._access, data=data), HTTPStatus.ACCEPTED)

    @property
    def _access(self) -> Access:
        return _token("Bearer", self.credentials["token"])


class Linkding(Account):
    def check(self) -> None:
        self._field(self._ask("/api/bookmarks/?limit=1", self._access), "results")

    def save(self, link: Link) -> None:
        # Posting an address that it already has would wipe that bookmark's notes and tags.
        known = self._ask(f"/api/bookmarks/check/?{urlencode({'url': link.url})}", self._access)
        if self._field(known, "bookmark"):
            return
        data = {"url": link.url, "title": link.title[:_LONGEST_TITLE], "tag_names": self.tags, "unread": True}
        self._field(self._ask("/api/bookmarks/", self._access, data=data), "id")

    @property
    def _access(self) -> Access:
        return _token("Token", self.credentials["token"])


class Instapaper(Account):
    signs_in_with = "user name or password"

    def check(self) -> None:
        reply = self._ask("/api/authenticate", self._access)
        if b"<html" in reply.body.lower():
            raise self._strange(reply)

    def save(self, link: Link) -> None:
        reply = self._ask("/api/add", self._access, form={"url": link.url, "title": link.title})
        self._expect(reply, HTTPStatus.CREATED)

    @property
    def _access(self) -> Access:
        return Access(self.credentials["username"], self.credentials["password"])


ACCOUNTS: dict[str, type[Account]] = {
    Kind.WALLABAG: Wallabag,
    Kind.READECK: Readeck,
    Kind.LINKDING: Linkding,
    Kind.INSTAPAPER: Instapaper,
}


def _first_hop_only() -> Callable[[Request], None]:
    """A link is saved by a post, which follows no redirect. So a test must not pass by following one."""
    hops = count()

    def refuse_later(_request: Request) -> None:
        if next(hops):
            raise FetchError(_REDIRECTS)

    return refuse_later


def _token(scheme: str, token: object) -> Access:
    return Access(headers={"Authorization": f"{scheme} {token}"})
