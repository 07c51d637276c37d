"""A story's page, and its articles. Any of a story's entry ids names the story."""

from contextlib import suppress
from typing import TYPE_CHECKING

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import FetchError, InputError, StorageError
from aggregator.lazy import lazy
from aggregator.reading.related import related_to_story
from aggregator.store.engine.database import Connection
from aggregator.store.engine.shares import of_users
from aggregator.store.outputs.destinations import list_savers
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.stories import Story, get_entry, get_story
from aggregator.store.reading.tags import tags_of
from aggregator.stories.reasons import story_reasons
from aggregator.topics.summaries import topic_around
from aggregator.web.access.signatures import AppSigner
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import path_and_query, path_of, root_of, wants_json
from aggregator.web.reading.articles import Article, Text, load_article
from aggregator.web.reading.onward import story_to_follow
from aggregator.web.reading.pictures import PictureProxy
from aggregator.web.reading.reports import Versions, what_others_add
from aggregator.web.reading.story_lists import OpenedFrom, Origin, led_from_within
from aggregator.web.reading.topic_paths import topic_link
from aggregator.web.rendering import redirect, render

if TYPE_CHECKING:
    from aggregator.crawling.full_text import fetch_full_text_of
else:  # the server at rest does without httpx and lxml
    fetch_full_text_of = lazy("aggregator.crawling.full_text:fetch_full_text_of")

router = APIRouter()


@router.get("/stories/{story_id:int}")
def story_page(
    story_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    signer: AppSigner,
    origin: OpenedFrom,
    entry: int | None = None,
    text: Text = None,
    mark: bool = True,
) -> Response:
    with database.read() as db:
        story = get_story(db, user.id, story_id)
    if story.id != story_id:
        return redirect(
            request, f"/stories/{story.id}{path_and_query(request).removeprefix(path_of(request))}"
        )
    members = [each.id for each in (*story.entries, *story.hidden)]
    entry_id = entry if entry in members else led_from_within(story, origin.view).lead.id
    late = {each.id for each in story.late}
    if mark and (story.unread or late) and "prefetch" not in request.headers.get("sec-purpose", ""):
        # A full disk must not stop the reading.
        with suppress(StorageError), database.write(of_users(user.id)) as db:
            mark_stories_read(db, user.id, [story.id], utc_now(), max(members))
    with database.read() as db:
        story = get_story(db, user.id, story_id)
        tags = tags_of(db, user.id, members)
        versions = Versions.of(story, entry_id)
        article = load_article(db, versions.chosen, text, PictureProxy(root_of(request), signer))
        return render(
            request,
            "reading/story.html",
            200,
            reasons=story_reasons(db, story, versions.listed),
            related=related_to_story(db, user.id, story.id),
            tags=sorted({name for names in tags.values() for name in names}, key=str.casefold),
            following=story_to_follow(db, user, story, origin),
            here=origin.within(story.id, entry, text),
            **_reading(db, story, versions, article, late, origin),
        )


@router.get("/stories/{entry_id}/article")
def inline_article(
    entry_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    signer: AppSigner,
    origin: OpenedFrom,
    text: Text = None,
) -> Response:
    """The part of a page that opens within a list."""
    with database.read() as db:
        story = get_story(db, user.id, entry_id)
        versions = Versions.of(story, entry_id)
        article = load_article(db, versions.chosen, text, PictureProxy(root_of(request), signer))
        values = _reading(db, story, versions, article, {each.id for each in story.late}, origin)
    return render(request, "reading/inline.html", 200, navigation=None, flash=None, **values)


@router.post("/stories/{entry_id}/full-text")
def full_text(
    entry_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    origin: OpenedFrom,
) -> Response:
    with database.read() as db:
        entry = get_entry(db, user.id, entry_id)
    try:
        fetch_full_text_of(database, settings, entry, utc_now())
    except (FetchError, InputError) as error:
        message = f"The full text could not be had. {error}"
        if wants_json(request):
            raise FetchError(message) from error
        return redirect(request, origin.within(entry.story_id, entry.id), message, failed=True)
    if wants_json(request):
        return Response(status_code=204)
    return redirect(request, origin.within(entry.story_id, entry.id, "full"))


def _reading(
    db: Connection, story: Story, versions: Versions, article: Article, late: set[int], origin: Origin
) -> dict[str, object]:
    """What a story shows both on its own page and within a list. `late` came after it was read."""
    return {
        "story": story,
        "versions": versions,
        "article": article,
        "additions": what_others_add(db, story, article, late),
        "late": late,
        "savers": list_savers(db, story.lead.user_id),
        "topic": topic_around(db, story),
        "topic_path": topic_link(story.topic_id, origin),
        "origin": origin,
    }
