"""A line for the next page to show, carried across a redirect by a short-lived cookie."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from fastapi import Request, Response

from aggregator.signing import token_digest
from aggregator.web.paths import local_path, path_and_query, root_of

_COOKIE = "aggregator_notice"
_MAX_BYTES = 900  # up to three times this once escaped; a cookie holds 4,096


class Notice(NamedTuple):
    text: str
    failed: bool = False
    undo: str = ""  # a path of ours to post to
    shown_on: str = ""


def leave_notice(request: Request, response: Response, notice: Notice) -> None:
    text = notice.text.encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore")
    fields = {
        "text": text if text == notice.text else text + "…",
        "failed": "yes" if notice.failed else "",
        "undo": notice.undo,
        "shown_on": notice.shown_on,
    }
    response.set_cookie(
        _COOKIE,
        urlencode(fields),
        max_age=600 if notice.undo else 60,
        path=root_of(request) or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def waiting_notice(request: Request) -> Notice | None:
    if refusal := getattr(request.state, "refusal", ""):
        return Notice(refusal, failed=True)
    fields = dict(parse_qsl(request.cookies.get(_COOKIE, "")))
    if "text" not in fields or fields.get("shown_on") not in (None, _page(request)):
        return None
    return Notice(fields["text"], "failed" in fields, local_path(fields.get("undo", ""), ""))


def note_shown(request: Request, response: Response) -> None:
    """A notice is shown once, but Undo outlasts a reload."""
    notice = waiting_notice(request)
    if notice and notice.undo:
        leave_notice(request, response, notice._replace(shown_on=_page(request)))
    else:
        clear_notice(request, response)


def clear_notice(request: Request, response: Response) -> None:
    if _COOKIE in request.cookies:
        response.delete_cookie(_COOKIE, path=root_of(request) or "/", httponly=True)


def _page(request: Request) -> str:
    return token_digest(path_and_query(request))[:16]
