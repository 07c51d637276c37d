"""Marking stories read, starred and muted. A page's script is answered in JSON."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import AwareDatetime

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.reading.clearing import clear_older, unread_above
from aggregator.reading.starring import star_by_hand
from aggregator.search.query import parse_query
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Connection
from aggregator.store.engine.shares import of_users
from aggregator.store.feeds.sidebar import sidebar_feeds
from aggregator.store.reading import read_state
from aggregator.store.reading.folding import Snapshot, stories_in_topics
from aggregator.store.reading.markings import Marking, mark_read_undoably, undo_marking, undoable
from aggregator.store.reading.search import unread_matches
from aggregator.store.reading.stories import get_story, load_entries, load_stories
from aggregator.store.reading.views import View, count_arrivals
from aggregator.web.access.visitor import Reader
from aggregator.web.navigation import unread_counts
from aggregator.web.paths import Back, wants_json
from aggregator.web.reading.story_lists import (
    MOST_ROWS,
    OpenedFrom,
    count_backlog,
    scoped_view,
)
from aggregator.web.reading.undo import offer_undo, undo_path
from aggregator.web.rendering import redirect
from aggregator.web.wording import plural

router = APIRouter()

Mark = Literal["read", "unread", "star", "unstar", "mute", "unmute"]
# The newest entry when the page was drawn. What came later has not been seen.
Shown = Annotated[int, Form(ge=0)]
# The rows that a page shows, whose states its script is told.
Rows = Annotated[list[int], Form(max_length=MOST_ROWS, default_factory=list)]
_NOTICES = {
    "read": "Marked read.",
    "unread": "Marked unread.",
    "mute": "Muted. This story stays out of Unread, whatever joins it.",
    "unmute": "No longer muted.",
}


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
    now = utc_now()
    with database.write(of_users(user.id)) as db:
        story = get_story(db, user.id, entry_id)
        with undoable(db, user.id, [story.id], now) as marking:
            match mark:
                case "read":
                    read_state.mark_stories_read(db, user.id, [story.id], now, max(shown, entry_id))
                case "unread":
                    read_state.mark_stories_unread(db, user.id, [story.id])
                case "star":
                    star_by_hand(db, user.id, [entry_id], now)
                case "unstar":
                    read_state.unstar_entries(db, user.id, [entry.id for entry in story.entries])
                case "mute" | "unmute":
                    read_state.mute_stories(db, user.id, [story.id], mark == "mute")
        notice = _NOTICES.get(mark, "")
        if wants_json(request):
            return story_states_reply(db, user.id, [entry_id], notice=notice, undo=undo_path(marking))
    place = back if back.startswith("/stories/") else f"{back}#story-{story.id}"
    return offer_undo(request, place, notice, marking)


@router.get("/stories/states")
def story_states(
    user: Reader,
    database: AppDatabase,
    story: Annotated[list[int], Query(max_length=MOST_ROWS, default_factory=list)],
    view: Annotated[View, Depends(scoped_view)],
    shown: Annotated[int, Query(ge=0)] = MAX_ID,
) -> Response:
    """For a page that has been left open, or that the Back button has brought up as it once was."""
    with database.read() as db:
        arrived = count_arrivals(db, user.id, view, shown)
        return story_states_reply(
            db, user.id, story, reader=user.id, arrived=arrived, **count_backlog(db, user)._asdict()
        )


@router.post("/stories/read")
def mark_page_read(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    story: Annotated[list[int], Form(max_length=MOST_ROWS)],
    folded: Rows,
    view: Annotated[View, Depends(scoped_view)],
    shown: Shown = MAX_ID,
) -> Response:
    """`folded` are the topics whose rows stand for all their stories in the view."""
    with database.write(of_users(user.id)) as db:
        unread = [entry.id for entry in load_entries(db, user.id, story) if entry.story_unread]
        unread += stories_in_topics(db, user.id, view, folded, shown)
        marking = _mark_read(db, user.id, unread, shown)
        if wants_json(request):
            return story_states_reply(db, user.id, story)
    return _report_marked(request, back, marking)


@router.post("/stories/read-all")
def mark_all_read(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    view: Annotated[View, Depends(scoped_view)],
    shown: Shown,
    story: Rows,
    days: Annotated[int, Query(ge=0, le=3650)] = 0,
) -> Response:
    """With `days`, only the stories that are older."""
    with database.write(of_users(user.id)) as db:
        if days:
            marking = clear_older(db, user.id, view, shown, days, utc_now())
        else:
            marking = _mark_read(db, user.id, read_state.unread_in_view(db, user.id, view, shown), shown)
        if wants_json(request):
            return story_states_reply(db, user.id, story, notice=_marked(marking), undo=undo_path(marking))
    return _report_marked(request, back, marking)


@router.post("/stories/{entry_id}/read-above")
def mark_above_read(
    entry_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    origin: OpenedFrom,
    shown: Shown,
    since: Annotated[int, Form(ge=0)],
    story: Rows,
) -> Response:
    with database.write(of_users(user.id)) as db:
        above = unread_above(db, user, origin.view, entry_id, Snapshot.parse(shown, since, utc_now()))
        marking = _mark_read(db, user.id, above, shown)
        if wants_json(request):
            return story_states_reply(db, user.id, story, notice=_marked(marking), undo=undo_path(marking))
    return _report_marked(request, origin.path, marking)


@router.post("/search/read-all")
def mark_matches_read(
    request: Request, user: Reader, database: AppDatabase, back: Back, shown: Shown, q: str = ""
) -> Response:
    with database.write(of_users(user.id)) as db:
        marking = _mark_read(db, user.id, unread_matches(db, user.id, parse_query(q), shown), shown)
    return _report_marked(request, back, marking)


@router.post("/stories/undo/{marked}")
def undo(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    marked: AwareDatetime,
    story: Rows,
) -> Response:
    with database.write(of_users(user.id)) as db:
        count = undo_marking(db, user.id, marked)
        notice = f"Undone for {plural(count, 'story', 'stories')}." if count else "Nothing was left to undo."
        if wants_json(request):
            return story_states_reply(db, user.id, story, notice=notice)
    return redirect(request, back, notice)


def _mark_read(db: Connection, user_id: int, story_ids: Sequence[int], shown: int) -> Marking:
    return mark_read_undoably(db, user_id, story_ids, utc_now(), shown)


def _report_marked(request: Request, back: str, marking: Marking) -> Response:
    return offer_undo(request, back, _marked(marking), marking)


def _marked(marking: Marking) -> str:
    return f"Marked {plural(marking.stories, 'story', 'stories')} read."


def story_states_reply(db: Connection, user_id: int, entry_ids: list[int], **more: object) -> Response:
    """By the ids that the page knows, although their stories may have been merged since."""
    entries = load_entries(db, user_id, entry_ids)
    stories = {story.id: story for story in load_stories(db, user_id, [each.story_id for each in entries])}
    states = {
        entry.id: {"read": not entry.story_unread, "starred": stories[entry.story_id].starred}
        for entry in entries
    }
    return JSONResponse({"stories": states, "counts": unread_counts(sidebar_feeds(db, user_id)), **more})
