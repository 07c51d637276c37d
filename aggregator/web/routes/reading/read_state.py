"""Marking stories read, starred and muted. A page's script is answered in JSON."""

from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import AwareDatetime

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.sidebar import sidebar_feeds
from aggregator.store.reading import read_state
from aggregator.store.reading.stories import get_story, load_entries, load_stories
from aggregator.store.reading.views import View, count_arrivals
from aggregator.web.access.visitor import Reader
from aggregator.web.navigation import unread_counts
from aggregator.web.paths import Back, wants_json
from aggregator.web.reading.story_lists import scoped_view
from aggregator.web.rendering import redirect
from aggregator.web.wording import plural

router = APIRouter()

Mark = Literal["read", "unread", "star", "unstar", "mute", "unmute"]
# The newest entry when the page was drawn. What came later has not been seen.
Shown = Annotated[int, Form(ge=0)]
_MOST_STORIES = 500


@router.post("/stories/{entry_id}/mark/{mark}")
def mark_story(
    entry_id: int,
    mark: Mark,
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    shown: Shown = MAX_ID,
) -> Response:
    """A star goes on the entry itself, which is the version that was being read."""
    with database.write() as db:
        story = get_story(db, user.id, entry_id)
        match mark:
            case "read":
                read_state.mark_stories_read(db, user.id, [story.id], utc_now(), max(shown, entry_id))
            case "unread":
                read_state.mark_stories_unread(db, user.id, [story.id])
            case "star":
                read_state.star_entries(db, user.id, [entry_id], utc_now())
            case "unstar":
                read_state.unstar_entries(db, user.id, [entry.id for entry in story.entries])
            case "mute" | "unmute":
                read_state.mute_stories(db, user.id, [story.id], mark == "mute")
        if wants_json(request):
            return _states(db, user.id, [entry_id])
    if mark == "mute":
        notice = "Muted. This story stays out of Unread, whatever joins it."
        return redirect(request, back, notice, undo=f"/stories/{story.id}/mark/unmute")
    return redirect(request, back if back.startswith("/stories/") else f"{back}#story-{story.id}")


@router.get("/stories/states")
def story_states(
    user: Reader,
    database: AppDatabase,
    story: Annotated[list[int], Query(max_length=_MOST_STORIES, default_factory=list)],
    view: Annotated[View, Depends(scoped_view)],
    shown: Annotated[int, Query(ge=0)] = MAX_ID,
) -> Response:
    """For a page that has been left open, or that the Back button has brought up as it once was."""
    with database.read() as db:
        return _states(db, user.id, story, arrived=count_arrivals(db, user.id, view, shown))


@router.post("/stories/read")
def mark_page_read(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    story: Annotated[list[int], Form(max_length=_MOST_STORIES)],
    shown: Shown = MAX_ID,
) -> Response:
    now = utc_now()
    with database.write() as db:
        unread = [entry.id for entry in load_entries(db, user.id, story) if entry.story_unread]
        count = read_state.mark_stories_read(db, user.id, unread, now, shown)
        if wants_json(request):
            return _states(db, user.id, story)
    return _offer_undo(request, back, count, now)


@router.post("/stories/read-all")
def mark_all_read(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    view: Annotated[View, Depends(scoped_view)],
    shown: Shown,
) -> Response:
    now = utc_now()
    with database.write() as db:
        count = read_state.mark_view_read(db, user.id, view, now, shown)
    return _offer_undo(request, back, count, now)


@router.post("/stories/undo/{marked}")
def undo_marking(
    request: Request, user: Reader, database: AppDatabase, back: Back, marked: AwareDatetime
) -> Response:
    with database.write() as db:
        count = read_state.undo_marking(db, user.id, marked)
    return redirect(request, back, f"Marked {plural(count, 'story', 'stories')} unread again.")


def _offer_undo(request: Request, back: str, count: int, now: datetime) -> Response:
    undo = f"/stories/undo/{quote(now.isoformat())}" if count else ""
    return redirect(request, back, f"Marked {plural(count, 'story', 'stories')} read.", undo=undo)


def _states(db: Connection, user_id: int, entry_ids: list[int], **more: int) -> Response:
    """By the ids that the page knows, although their stories may have been merged since."""
    entries = load_entries(db, user_id, entry_ids)
    stories = {story.id: story for story in load_stories(db, user_id, [each.story_id for each in entries])}
    states = {
        entry.id: {"read": not entry.story_unread, "starred": stories[entry.story_id].starred}
        for entry in entries
    }
    return JSONResponse({"stories": states, "counts": unread_counts(sidebar_feeds(db, user_id)), **more})
