"""Where a reader overrules the grouping."""

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.search.query import parse_query
from aggregator.store.reading.read_state import mark_stories_unread
from aggregator.store.reading.search import search
from aggregator.store.reading.stories import get_story
from aggregator.store.reading.views import Cursor, View, list_stories
from aggregator.stories import corrections
from aggregator.stories.reasons import kept_apart, merge_candidates
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back
from aggregator.web.reading.story_lists import OpenedFrom
from aggregator.web.rendering import redirect, render

router = APIRouter()

_NEIGHBOURS = 5


@router.post("/stories/{entry_id}/separate")
def separate(
    entry_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    origin: OpenedFrom,
    unseen: bool = False,
) -> Response:
    """An `unseen` report was marked read only for being in the wrong story, so it returns to Unread."""
    with database.write() as db:
        story = get_story(db, user.id, entry_id)
        correction_id = corrections.separate(db, user.id, entry_id, utc_now())
        if unseen:
            mark_stories_unread(db, user.id, [entry_id])
    rest = next((entry.id for entry in [*story.entries, *story.hidden] if entry.id != entry_id), entry_id)
    notice = f"That report is now a story of its own{', in Unread' if unseen else ''}."
    return redirect(request, origin.within(rest), notice, undo=f"/corrections/{correction_id}/undo")


@router.get("/stories/{story_id}/merge")
def choose_other(
    story_id: int, request: Request, user: Reader, database: AppDatabase, origin: OpenedFrom, q: str = ""
) -> Response:
    with database.read() as db:
        story = get_story(db, user.id, story_id)
        if q.strip():
            hits = search(db, user.id, parse_query(q)).hits
            offered = {"Search results": [hit.story for hit in hits if hit.story.id != story.id]}
        else:
            similar = merge_candidates(db, story)
            near = [
                other
                for view in (View("all", oldest_first=True), View("all"))
                for other in list_stories(db, user.id, view, Cursor(story.at, story.id), _NEIGHBOURS).stories
                if other not in similar
            ]
            offered = {"Most similar": similar, "Published at about the same time": near}
        apart = kept_apart(db, story)
    return render(
        request, "reading/merge.html", story=story, offered=offered, apart=apart, query=q, origin=origin
    )


@router.post("/stories/{story_id}/merge/{other_story_id}")
def merge(
    story_id: int,
    other_story_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    origin: OpenedFrom,
) -> Response:
    with database.write() as db:
        correction_id = corrections.merge(db, user.id, story_id, other_story_id, utc_now())
    notice = "The two are now one story."
    return redirect(request, origin.within(story_id), notice, undo=f"/corrections/{correction_id}/undo")


@router.post("/corrections/{correction_id}/undo")
def undo(correction_id: int, request: Request, user: Reader, database: AppDatabase, back: Back) -> Response:
    with database.write() as db:
        corrections.undo(db, user.id, correction_id)
    return redirect(request, back, "The correction is undone.")


@router.get("/settings/corrections")
def list_corrections(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        made = corrections.describe_corrections(db, user.id)
    return render(request, "settings/corrections.html", corrections=made)


@router.get("/settings/corrections/export")
def export(user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        labelled = corrections.export_corrections(db, user.id)
    headers = {"Content-Disposition": 'attachment; filename="corrections.jsonl"'}
    return Response(labelled, media_type="application/jsonl", headers=headers)
