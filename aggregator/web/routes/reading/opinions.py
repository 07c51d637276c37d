"""“More like this” and “less like this”, on a briefing's rows."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.briefing.opinions import give_opinion, take_back_opinion, words_for
from aggregator.errors import InputError
from aggregator.store.reading.stories import get_entry, load_entries
from aggregator.values.briefing import STORIES_LISTED
from aggregator.values.interests import concept_key, read_weight
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back, wants_json
from aggregator.web.reading.story_lists import StoryIds
from aggregator.web.rendering import redirect
from aggregator.web.routes.reading.read_state import story_states_reply

router = APIRouter()


@router.post("/briefing/like/{entry_id}/{wanted}")
def like(
    entry_id: int,
    wanted: Literal["more", "less"],
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    stories: StoryIds,
) -> Response:
    """`stories` are the rest of the entry's row."""
    with database.read() as db:
        lead = get_entry(db, user.id, entry_id)
        words = words_for([lead, *load_entries(db, user.id, stories[:STORIES_LISTED])])
    with database.write() as db:
        earlier = give_opinion(db, user.id, words, wanted == "more")
        was = ["" if weight is None else weight for weight in earlier.values()]
        undo = f"/briefing/like/undo?{urlencode({'word': list(earlier), 'was': was}, doseq=True)}"
        named = ", ".join(f"“{word}”" for word in words)
        notice = f"News about {named} will rank {'higher' if wanted == 'more' else 'lower'}."
        if wants_json(request):
            return story_states_reply(db, user.id, [], notice=notice, undo=undo)
    return redirect(request, back, notice, undo=undo)


@router.post("/briefing/like/undo")
def undo_like(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    word: Annotated[list[str], Query()],
    was: Annotated[list[str], Query()],
) -> Response:
    if len(word) != len(was):
        raise InputError("Each word needs the weight that it had.")
    earlier = {
        concept_key(key): read_weight(old) if old else None for key, old in zip(word, was, strict=True)
    }
    notice = "Those words weigh what they did before."
    with database.write() as db:
        take_back_opinion(db, user.id, earlier)
        if wants_json(request):
            return story_states_reply(db, user.id, [], notice=notice)
    return redirect(request, back, notice)
