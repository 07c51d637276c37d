"""A whole response, held back so that it can be kept or changed before it is sent."""

import json
import secrets
from hashlib import shake_256
from typing import NamedTuple, Self

from starlette.responses import Response
from starlette.types import Message

_SALT_BYTES = 16


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes

    @classmethod
    def of(cls, messages: list[Message]) -> Self:
        start, *parts = messages
        headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in start["headers"]]
        return cls(start["status"], headers, b"".join(part.get("body", b"") for part in parts))

    def response(self) -> Response:
        response = Response(self.body, self.status)
        for name, value in self.headers:
            if name != "content-length":
                response.headers.append(name, value)
        return response

    def seal(self, key: bytes) -> bytes:
        """It may hold a new session's cookie or an app password, which the database must not give away."""
        salt = secrets.token_bytes(_SALT_BYTES)
        return salt + _masked(
            json.dumps([self.status, self.headers]).encode() + b"\n" + self.body, key + salt
        )

    @classmethod
    def unseal(cls, sealed: bytes, key: bytes) -> Self:
        head, _, body = _masked(sealed[_SALT_BYTES:], key + sealed[:_SALT_BYTES]).partition(b"\n")
        status, headers = json.loads(head)
        return cls(status, headers, body)


def _masked(data: bytes, key: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(shake_256(key).digest(len(data)))).to_bytes(len(data))
