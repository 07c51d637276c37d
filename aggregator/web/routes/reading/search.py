"""Searching, and saved searches."""

from typing import Annotated, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from markupsafe import Markup, escape

from aggregator.api.dependencies import AppDatabase
from aggregator.search.highlights import Piece
from aggregator.search.query import parse_query, tidy_query, unknown_dates
from aggregator.store.reading.saved_searches import delete_saved_search, list_saved_searches, save_search
from aggregator.store.reading.search import Hit, Place, search, unread_matches
from aggregator.store.reading.stories import Story, newest_entry_id
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back
from aggregator.web.reading.pictures import card_pictures
from aggregator.web.rendering import redirect, render

router = APIRouter()


class Excerpt(NamedTuple):
    title: Markup
    text: Markup


@router.get("/search")
def search_page(
    request: Request, user: Reader, database: AppDatabase, q: str = "", after: str = ""
) -> Response:
    text = tidy_query(q)
    place = Place.parse(after) if after else None
    with database.read() as db:
        results = search(db, user.id, parse_query(text), place, oldest_first=user.preferences.oldest_first)
        saved = list_saved_searches(db, user.id)
        newest = newest_entry_id(db, user.id)
        this_saved = next((each for each in saved if each.query == text), None)
        counted = [this_saved] if this_saved else [] if text else saved
        unread = {each.id: len(unread_matches(db, user.id, parse_query(each.query))) for each in counted}
    excerpts = {hit.story.id: Excerpt(_marked(hit.title), _marked(hit.passage)) for hit in results.hits}
    stories = [_led_by_match(hit) for hit in results.hits]
    return render(
        request,
        "search/page.html",
        q=text,
        unknown_dates=unknown_dates(text),
        stories=stories,
        pictures=card_pictures(request, user, stories),
        first_page=_search_path(q=text),
        excerpts=excerpts,
        more=results.next and _search_path(q=text, after=str(results.next)),
        saved=saved,
        newest=newest,
        this_saved=this_saved,
        unread=unread,
        is_first_page=not after,
    )


@router.post("/searches")
def save(
    request: Request,
    user: Reader,
    database: AppDatabase,
    q: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
) -> Response:
    with database.write() as db:
        save_search(db, user.id, q, name)
    return redirect(request, _search_path(q=tidy_query(q)), "Search saved.")


@router.post("/searches/{search_id:int}/delete")
def forget(request: Request, user: Reader, database: AppDatabase, search_id: int, back: Back) -> Response:
    with database.write() as db:
        gone = delete_saved_search(db, user.id, search_id)
    return redirect(request, back, f"“{gone.name}” is no longer saved.")


def _led_by_match(hit: Hit) -> Story:
    """So that the excerpt stands under the name of the source that it comes from."""
    others = [entry for entry in hit.story.entries if entry.id != hit.entry.id]
    return Story(hit.entry, others, [entry for entry in hit.story.hidden if entry.id != hit.entry.id])


def _search_path(**parameters: str) -> str:
    return f"/search?{urlencode(parameters)}"


def _marked(pieces: list[Piece]) -> Markup:
    return Markup(
        "".join([f"<mark>{escape(text)}</mark>" if found else escape(text) for text, found in pieces])
    )
