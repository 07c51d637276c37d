"""Addresses within this site. Paths leave out the prefix that a proxy may serve it under."""

import re
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Form, Request

_LOCAL = re.compile(r"/(?![/\\])[!-~]*")


def root_of(request: Request) -> str:
    root: str = request.scope.get("root_path", "")
    return root


def path_of(request: Request) -> str:
    path: str = request.scope["path"]
    return quote(path.removeprefix(root_of(request))) or "/"


def path_and_query(request: Request) -> str:
    query = request.scope["query_string"].decode("latin-1")
    return f"{path_of(request)}?{query}" if query else path_of(request)


def local_path(given: str, otherwise: str = "/") -> str:
    """A path from a form or a link, unless a browser would take it to another site."""
    return given if _LOCAL.fullmatch(given) else otherwise


def wants_json(request: Request) -> bool:
    return "application/json" in request.headers.get("accept", "")


async def _back(back: Annotated[str, Form()] = "/") -> str:
    return local_path(back)


# The page that a form was sent from.
Back = Annotated[str, Depends(_back)]
