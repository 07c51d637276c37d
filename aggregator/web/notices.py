"""A line for the next page to show, carried across a redirect by a short-lived cookie."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from fastapi import Request, Response

from aggregator.web.paths import local_path, root_of

_COOKIE = "aggregator_notice"
_MAX_BYTES = 900  # up to three times this once escaped; a cookie holds 4,096


class Notice(NamedTuple):
    text: str
    failed: bool = False
    undo: str = ""  # a path of ours to post to


def leave_notice(request: Request, response: Response, notice: Notice) -> None:
    text = notice.text.encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore")
    fields = {
        "text": text if text == notice.text else text + "…",
        "failed": "yes" if notice.failed else "",
        "undo": notice.undo,
    }
    response.set_cookie(
        _COOKIE,
        urlencode(fields),
        max_age=60,
        path=root_of(request) or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def waiting_notice(request: Request) -> Notice | None:
    fields = dict(parse_qsl(request.cookies.get(_COOKIE, "")))
    if "text" not in fields:
        return None
    return Notice(fields["text"], "failed" in fields, local_path(fields.get("undo", ""), ""))


def clear_notice(request: Request, response: Response) -> None:
    response.delete_cookie(_COOKIE, path=root_of(request) or "/", httponly=True)
