"""What a page's player asks and tells."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import JSONResponse

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.lazy import lazy
from aggregator.reading.playback import Progress, note_progress, position_in
from aggregator.store.reading.stories import get_entry
from aggregator.web.access.visitor import Reader
from aggregator.web.routes.reading.read_state import story_states_reply

if TYPE_CHECKING:
    from aggregator.crawling.chapters import chapters_of
else:  # the server at rest does without httpx
    chapters_of = lazy("aggregator.crawling.chapters:chapters_of")

router = APIRouter(prefix="/stories/{entry_id}")

_LONGEST_SECONDS = 1_000_000


@router.get("/playback/{file}")
def position(entry_id: int, file: int, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        return JSONResponse({"seconds": position_in(db, user.id, entry_id, file)})


@router.post("/playback/{file}")
def save_progress(
    entry_id: int,
    file: int,
    user: Reader,
    database: AppDatabase,
    progress: Annotated[Progress, Form()],
    seconds: Annotated[int, Form(ge=0, le=_LONGEST_SECONDS)],
) -> Response:
    with database.write() as db:
        note_progress(db, user.id, entry_id, file, progress, seconds, utc_now())
        return (
            Response(status_code=204)
            if progress == "playing"
            else story_states_reply(db, user.id, [entry_id])
        )


@router.get("/chapters")
def chapters(entry_id: int, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        entry = get_entry(db, user.id, entry_id)
    return JSONResponse([each._asdict() for each in chapters_of(database, settings, entry)])
