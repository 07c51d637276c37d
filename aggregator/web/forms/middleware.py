"""Holds back the answer to a page's form, to keep it, or to show the page again if the form was refused."""

from typing import TYPE_CHECKING
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aggregator.lazy import lazy
from aggregator.store.engine.database import Database
from aggregator.web.forms.answers import Answer
from aggregator.web.forms.drawing import page_of
from aggregator.web.forms.once import keep_answer

if TYPE_CHECKING:
    from aggregator.web.forms.refilling import refill
else:  # the server at rest does without lxml
    refill = lazy("aggregator.web.forms.refilling:refill")


class FormAnswers:
    """Reads `form_key`, `form` and `refusal` from the request's state."""

    def __init__(self, app: ASGIApp, database: Database) -> None:
        self._app, self._database = app, database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            await self._app(scope, receive, send)
            return
        state, unrouted = scope["state"], {**scope, "state": dict(scope["state"])}
        held: list[Message] = []

        async def hold(message: Message) -> None:
            if "form_key" in state:
                held.append(message)
            else:
                await send(message)

        answer = None
        try:
            await self._app(scope, receive, hold)
            answer = Answer.of(held) if held else None
        finally:
            if "form_key" in state:
                user_id = state["user"].id if "user" in state else None
                kept = None if "refusal" in state else answer
                await run_in_threadpool(keep_answer, self._database, state["form_key"], user_id, kept)
        if answer:
            if "refusal" in state:
                answer = await self._page_again(unrouted, receive, state["form"], state["refusal"]) or answer
            await answer.response()(scope, receive, send)

    async def _page_again(
        self, scope: Scope, receive: Receive, form: FormData, refusal: str
    ) -> Answer | None:
        """The page that the form was on, with the error and all that was typed."""
        path, _, query = page_of(form).partition("?")
        if not path:
            return None
        messages: list[Message] = []

        async def hold(message: Message) -> None:
            messages.append(message)

        asking = {"method": "GET", "path": scope["root_path"] + unquote(path), "query_string": query.encode()}
        await self._app({**scope, **asking, "state": scope["state"] | {"refusal": refusal}}, receive, hold)
        page = Answer.of(messages)
        if page.status != 200 or not dict(page.headers).get("content-type", "").startswith("text/html"):
            return None
        filled = await run_in_threadpool(refill, page.body.decode(), scope["path"], form)
        return Answer(400, page.headers, filled.encode()) if filled else None
