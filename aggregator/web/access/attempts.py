"""A sign-in that is away at the OpenID Connect provider. Each has its own signed cookie, for several tabs."""

import secrets
from datetime import timedelta
from typing import NamedTuple
from urllib.parse import quote, unquote

from fastapi import Request, Response

from aggregator.clock import utc_now
from aggregator.signing import Signer
from aggregator.web.access.sign_in import set_cookie

_LIFE = timedelta(minutes=15)
_PURPOSE = "oidc"
_LONGEST_PATH = 500  # cookies have little room


class Attempt(NamedTuple):
    state: str
    nonce: str
    verifier: str
    user_id: int  # of the user who is connecting their account; 0 when signing in
    wanted: str  # the page to go to afterwards


def new_attempt(user_id: int, wanted: str) -> Attempt:
    state, nonce, verifier = (secrets.token_hex(size) for size in (16, 16, 32))
    return Attempt(state, nonce, verifier, user_id, wanted if len(wanted) <= _LONGEST_PATH else "/")


def remember(request: Request, response: Response, attempt: Attempt) -> None:
    signer: Signer = request.app.state.signer
    ends = int((utc_now() + _LIFE).timestamp())
    text = ":".join(quote(str(each), safe="") for each in (ends, *attempt))
    set_cookie(request, response, _cookie(attempt.state), f"{signer.sign(_PURPOSE, text)}:{text}", _LIFE)


def recall(request: Request, state: str) -> Attempt | None:
    """Only in the browser that began it."""
    signer: Signer = request.app.state.signer
    signature, _, text = request.cookies.get(_cookie(state), "").partition(":")
    if not signer.verify(_PURPOSE, text, signature):
        return None
    ends, its_state, nonce, verifier, user_id, wanted = map(unquote, text.split(":"))
    is_current = its_state == state and utc_now().timestamp() < int(ends)
    return Attempt(state, nonce, verifier, int(user_id), wanted) if is_current else None


def forget(request: Request, response: Response, attempt: Attempt) -> None:
    set_cookie(request, response, _cookie(attempt.state), "")


def _cookie(state: str) -> str:
    return f"aggregator_oidc_{state}"
