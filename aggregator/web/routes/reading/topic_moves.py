"""Moving a story into or out of a topic, and the list of all that a reader has decided about topics."""

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.search.query import parse_query
from aggregator.store.reading.search import search
from aggregator.store.reading.stories import get_story, load_stories
from aggregator.store.topics.moves import list_moves
from aggregator.store.topics.stances import stances
from aggregator.stories.reasons import merge_candidates
from aggregator.topics import moves
from aggregator.topics.summaries import largest_around, summarise_all
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back
from aggregator.web.reading.story_lists import OpenedFrom
from aggregator.web.rendering import redirect, render

router = APIRouter()

_MOVES_LISTED = 100


@router.get("/stories/{story_id}/topic")
def choose_topic(
    story_id: int, request: Request, user: Reader, database: AppDatabase, origin: OpenedFrom, q: str = ""
) -> Response:
    with database.read() as db:
        story = get_story(db, user.id, story_id)
        if q.strip():
            found = {
                "Search results": [hit.story.topic_id for hit in search(db, user.id, parse_query(q)).hits]
            }
        else:
            similar = [other.topic_id for other in merge_candidates(db, story)]
            large = [key for key in largest_around(db, story) if key not in similar]
            found = {"Most similar": similar, "The largest at that time": large}
        offered = {
            heading: summarise_all(db, user.id, (key for key in topic_ids if key != story.topic_id))
            for heading, topic_ids in found.items()
        }
    return render(request, "topics/choose.html", story=story, offered=offered, query=q, origin=origin)


@router.post("/stories/{story_id}/topic/{topic_id:int}")
def move_in(
    story_id: int, topic_id: int, request: Request, user: Reader, database: AppDatabase, origin: OpenedFrom
) -> Response:
    with database.write() as db:
        move_id = moves.move_in(db, user.id, story_id, topic_id, utc_now())
    return redirect(request, origin.within(story_id), "Moved to that topic.", undo=_undo_path(move_id))


@router.post("/stories/{story_id}/topic/none")
def move_out(story_id: int, request: Request, user: Reader, database: AppDatabase, back: Back) -> Response:
    with database.write() as db:
        move_id = moves.move_out(db, user.id, story_id, utc_now())
    return redirect(request, back, "That story now stands alone.", undo=_undo_path(move_id))


@router.post("/topics/moves/{move_id}/undo")
def undo(move_id: int, request: Request, user: Reader, database: AppDatabase, back: Back) -> Response:
    with database.write() as db:
        moves.undo_move(db, user.id, move_id)
    return redirect(request, back, "The move is undone.")


@router.get("/settings/topics")
def topic_settings(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        topics = summarise_all(db, user.id, stances(db, user.id))
        made = list_moves(db, user.id)[::-1][:_MOVES_LISTED]
        stories = {story.id: story for story in load_stories(db, user.id, [move.story_id for move in made])}
    return render(request, "settings/topics.html", topics=topics, moves=made, stories=stories)


def _undo_path(move_id: int) -> str:
    return f"/topics/moves/{move_id}/undo"
