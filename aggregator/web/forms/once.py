"""A form that is sent again gets its first answer, from whichever process hears it.

It is the same form if it comes from the same drawing of a page with the same values, and its user
has sent no other since. Programs name no drawing, and so have each request carried out.
"""

import asyncio
import time
from contextlib import suppress
from hashlib import file_digest, sha256
from typing import Any, cast

from fastapi import HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.store.accounts import sent_forms
from aggregator.store.accounts.sent_forms import SentForm
from aggregator.store.engine.database import Database
from aggregator.web.forms import drawing
from aggregator.web.forms.answers import Answer
from aggregator.web.paths import path_and_query, wants_json

_WAIT_SECONDS, _LOOK_EVERY = 50, 0.05


class RepeatError(Exception):
    """The form has already been carried out."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


async def answer_again(_request: Request, error: RepeatError) -> Response:
    return error.answer.response()


async def admit_once(request: Request) -> None:
    """Returns if the form is to be carried out. `keep_answer` must follow when `state.form_key` is set."""
    database: Database = request.app.state.database
    if (key := await _key(request)) is None:
        if user := getattr(request.state, "user", None):
            await run_in_threadpool(_note_other_change, database, user.id)
        return
    while not await run_in_threadpool(_claim, database, key):
        if first := await _first_sending(database, key):
            raise RepeatError(first)
    request.state.form_key, request.state.form = key, await request.form()


async def repeat_redirect(request: Request) -> None:
    """For a form that is about to be turned away: its first sending may be what ended the session."""
    is_upload = request.headers.get("content-type", "").startswith("multipart/")  # not read for a stranger
    if not is_upload and (key := await _key(request)):
        first = await _first_sending(request.app.state.database, key)
        if first and not _is_page(first):
            raise RepeatError(first)


def keep_answer(database: Database, key: bytes, user_id: int | None, answer: Answer | None) -> None:
    """A form that failed may be tried again."""
    with suppress(StorageError), database.write() as db:  # the reader must still hear what was done
        if user_id is None or answer is None or answer.status >= 400:
            sent_forms.forget_form(db, _digest(key))
        else:
            sent_forms.forget_redirects(db, user_id)
            sent = SentForm(answer.seal(key), _is_page(answer))
            sent_forms.answer_form(db, _digest(key), user_id, sent, utc_now())


async def _key(request: Request) -> bytes | None:
    """It is never stored, so only the browser that sent a form can unseal the answer."""
    if request.method != "POST" or wants_json(request):  # a page's script sends each change once, in order
        return None
    form = await request.form()
    return await run_in_threadpool(_hashed, path_and_query(request), form) if drawing.FIELD in form else None


def _hashed(address: str, form: FormData) -> bytes:
    fields = [
        (name, value if isinstance(value, str) else _file_hash(value)) for name, value in form.multi_items()
    ]
    return sha256(ascii((address, fields)).encode()).digest()


def _file_hash(upload: UploadFile) -> str:
    found = file_digest(cast(Any, upload.file), "sha256").hexdigest()
    upload.file.seek(0)
    return found


def _digest(key: bytes) -> str:
    return sha256(key).hexdigest()


def _is_page(answer: Answer) -> bool:
    return answer.status < 300


def _claim(database: Database, key: bytes) -> bool:
    with database.write() as db:
        now = utc_now()
        is_new = sent_forms.find_form(db, _digest(key), now) is None
        if is_new:
            sent_forms.add_form(db, _digest(key), now)
    return is_new


async def _first_sending(database: Database, key: bytes) -> Answer | None:
    """Waits for one that is under way."""

    def look() -> SentForm | None:
        with database.read() as db:
            return sent_forms.find_form(db, _digest(key), utc_now())

    give_up = time.monotonic() + _WAIT_SECONDS
    while sent := await run_in_threadpool(look):
        if sent.answer:
            return Answer.unseal(sent.answer, key)
        if time.monotonic() > give_up:
            raise HTTPException(409, "This form was already sent, and is not finished. Go back and reload.")
        await asyncio.sleep(_LOOK_EVERY)
    return None


def _note_other_change(database: Database, user_id: int) -> None:
    """After it, going back and sending the last form again is meant."""
    with database.read() as db:
        if not sent_forms.has_redirects(db, user_id):
            return
    with database.write() as db:
        sent_forms.forget_redirects(db, user_id)
