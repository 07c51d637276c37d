"""The briefing, what it left out, and marking its rows."""

from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.briefing.editions import Briefing, open_briefing
from aggregator.briefing.rows import load_rows
from aggregator.clock import utc_now
from aggregator.store.accounts.users import User, save_preferences
from aggregator.store.briefing.editions import drop_edition
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Database
from aggregator.store.engine.shares import of_users
from aggregator.store.reading.markings import mark_read_undoably, undoable
from aggregator.store.reading.read_state import mark_stories_read, mark_stories_unread
from aggregator.store.reading.views import View
from aggregator.store.topics.stances import stances
from aggregator.values.briefing import LENGTHS, STORIES_LISTED, Pick
from aggregator.web.access.visitor import Reader
from aggregator.web.navigation import load_navigation
from aggregator.web.paths import Back, path_and_query, root_of, wants_json
from aggregator.web.reading.pictures import PictureProxy
from aggregator.web.reading.story_lists import Origin, StoryIds, count_backlog
from aggregator.web.reading.undo import offer_undo, undo_path
from aggregator.web.rendering import redirect, render
from aggregator.web.routes.reading.read_state import Shown, story_states_reply
from aggregator.web.wording import plural

router = APIRouter()

_LEFT_OUT_PAGE = 50


@router.get("/briefing")
@router.get("/front")
def briefing_page(
    request: Request, user: Reader, database: AppDatabase, folder: int | None = None, done: bool = False
) -> Response:
    briefing = open_briefing(database, user, folder, utc_now(), stay=done)
    picks = [] if briefing.is_finished else briefing.selection.shown
    return _draw(request, user, database, "briefing/page.html", briefing, picks, lengths=LENGTHS)


@router.get("/briefing/rest")
def left_out_page(
    request: Request,
    user: Reader,
    database: AppDatabase,
    folder: int | None = None,
    start: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    briefing = open_briefing(database, user, folder, utc_now(), stay=True)
    rest, end = briefing.selection.left_out, start + _LEFT_OUT_PAGE
    paging = {"start": start, "next_start": end if end < len(rest) else None}
    return _draw(request, user, database, "briefing/rest.html", briefing, rest[start:end], **paging)


@router.post("/briefing/mark/{mark}")
def mark_rows(
    mark: Literal["read", "unread"],
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    stories: StoryIds,
    shown: Shown = MAX_ID,
) -> Response:
    """The stories that the page lists come first, with the row's own at their head."""
    with database.write(of_users(user.id)) as db:
        with undoable(db, user.id, stories, utc_now()) as marking:
            if mark == "read":
                mark_stories_read(db, user.id, stories, marking.at, shown)
            else:
                mark_stories_unread(db, user.id, stories)
        notice = f"Marked {plural(marking.stories, 'story', 'stories')} {mark}."
        if wants_json(request):
            return story_states_reply(
                db, user.id, stories[:STORIES_LISTED], notice=notice, undo=undo_path(marking)
            )
    return offer_undo(request, f"{back}#story-{stories[0]}" if stories else back, notice, marking)


@router.post("/briefing/next")
def next_briefing(
    request: Request,
    user: Reader,
    database: AppDatabase,
    stories: StoryIds,
    folder: int | None = None,
    shown: Shown = MAX_ID,
) -> Response:
    """Marks the stories read, if any are given, and ranks afresh what is unread then."""
    with database.write() as db:
        marking = mark_read_undoably(db, user.id, stories, utc_now(), shown)
        drop_edition(db, user.id, folder)
    notice = f"Marked {plural(marking.stories, 'story', 'stories')} read." if marking.stories else ""
    return offer_undo(request, _address("", folder), notice, marking)


@router.post("/briefing/length")
def choose_length(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    length: Annotated[int, Form(ge=LENGTHS[0], le=LENGTHS[-1])],
) -> Response:
    with database.write() as db:
        save_preferences(db, user.id, replace(user.preferences, briefing_length=length))
    return redirect(request, back)


def _draw(
    request: Request,
    user: User,
    database: Database,
    template: str,
    briefing: Briefing,
    picks: list[Pick],
    **values: object,
) -> Response:
    with database.read() as db:
        navigation = load_navigation(db, user.id)
        return render(
            request,
            template if navigation.feeds else "reading/begin.html",
            200,
            navigation=navigation,
            section="/briefing",
            briefing=briefing,
            stances=stances(db, user.id),
            rows=load_rows(db, user.id, picks, briefing.scope),
            address=lambda path="", **query: _address(path, briefing.folder_id, **query),
            origin=Origin(View(folder_id=briefing.folder_id), path_and_query(request)),
            proxy=PictureProxy(root_of(request), request.app.state.signer),
            backlog=count_backlog(db, user),
            **values,
        )


def _address(path: str, folder_id: int | None, **query: object) -> str:
    given = ({"folder": folder_id} if folder_id else {}) | query
    return f"/briefing{path}?{urlencode(given)}" if given else f"/briefing{path}"
