"""Moving in from a reader that is still running."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.library.moving.progress import latest_progress
from aggregator.values.moving import Login, ReaderKind
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, refuse, render

if TYPE_CHECKING:
    from aggregator.library.moving.run import begin_move
else:  # the server at rest does without httpx and the sanitiser
    begin_move = lazy("aggregator.library.moving.run:begin_move")

PAGE = "/feeds/move-in"

router = APIRouter(prefix=PAGE)


@router.get("")
def move_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        progress = latest_progress(db, user.id, utc_now())
    response = render(request, "feeds/move_in.html", progress=progress)
    if progress and progress.is_running:
        response.headers["refresh"] = "2"
    return response


@router.post("")
def move_in(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    kind: Annotated[ReaderKind, Form()] = ReaderKind.MINIFLUX,
    address: Annotated[str, Form()] = "",
    username: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    afresh: Annotated[bool, Form()] = False,
) -> Response:
    try:
        run = begin_move(database, settings, user, Login(kind, address, username, password), afresh=afresh)
    except InputError as error:
        return refuse(request, PAGE, str(error))
    run.finish_in_background()
    return redirect(request, PAGE)
