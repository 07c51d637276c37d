"""A topic's page, and reading, following or muting the whole of it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.reading.source_names import short_feed_name
from aggregator.store.reading.stories import load_stories, newest_entry_id
from aggregator.store.reading.views import Cursor
from aggregator.store.topics.contents import topic_coverage
from aggregator.store.topics.membership import current_topic_id
from aggregator.topics import outline
from aggregator.topics.reading import mark_topic_read
from aggregator.topics.reasons import explain_topic
from aggregator.topics.stances import set_stance
from aggregator.topics.summaries import summarise
from aggregator.values.topics import Stance
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back, local_path, path_and_query, path_of
from aggregator.web.reading.pictures import card_pictures
from aggregator.web.reading.story_lists import ID_LIST
from aggregator.web.reading.topic_paths import Order, TopicPath
from aggregator.web.reading.undo import offer_undo
from aggregator.web.rendering import redirect, render
from aggregator.web.wording import plural

router = APIRouter()

_NOTICES = {
    Stance.FOLLOWED: "Following. This topic’s new stories will come first.",
    Stance.MUTED: "Muted. This topic’s stories stay out of Unread, later ones too.",
}
_ENDINGS = {Stance.FOLLOWED: "No longer following.", Stance.MUTED: "No longer muted."}


@router.get("/topics/{topic_id:int}")
def topic_page(
    topic_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    order: Order = "latest",
    after: str = "",
    among_read: bool = False,
    opened_from: Annotated[str, Query(alias="from")] = "/",
) -> Response:
    place = outline.Place(Cursor.parse(after), among_read) if after else None
    with database.read() as db:
        if (current := current_topic_id(db, user.id, topic_id)) != topic_id:
            return redirect(
                request, f"/topics/{current}{path_and_query(request).removeprefix(path_of(request))}"
            )
        topic = summarise(db, user.id, topic_id)
        part = (outline.timeline if order == "timeline" else outline.latest_first)(topic.stories, place)
        stories = load_stories(db, user.id, [each.id for each in part.stories])
        main = [] if place else outline.developments(topic.stories)
        coverage = topic_coverage(db, user.id, topic_id)
        return render(
            request,
            "topics/page.html",
            topic=topic,
            part=part,
            stories=stories,
            developments=load_stories(db, user.id, [each.id for each in main]),
            coverage=[(each, short_feed_name(each.source, each.site_url)) for each in coverage],
            reasons=explain_topic(db, user.id, stories),
            pictures=card_pictures(request, user, stories),
            newest=newest_entry_id(db, user.id),
            address=TopicPath(topic_id, order, local_path(opened_from)),
        )


@router.post("/topics/{topic_id}/read")
def mark_read(
    topic_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    shown: Annotated[int, Form(ge=0)],
    stories: Annotated[str | None, Form(pattern=ID_LIST)] = None,
) -> Response:
    story_ids = None if stories is None else map(int, stories.split())
    with database.write() as db:
        marking = mark_topic_read(db, user.id, topic_id, utc_now(), shown, story_ids)
    return offer_undo(request, back, f"Marked {plural(marking.stories, 'story', 'stories')} read.", marking)


@router.post("/topics/{topic_id}/stance/{name}")
def take_stance(
    topic_id: int,
    name: Literal["followed", "muted", "none"],
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    undoing: bool = False,
) -> Response:
    stance = None if name == "none" else Stance(name)
    with database.write() as db:
        earlier = set_stance(db, user.id, topic_id, stance, utc_now())
    notice = _NOTICES[stance] if stance else _ENDINGS[earlier] if earlier else "Neither followed nor muted."
    # A double click changes nothing the second time, and its page must still offer the way back.
    way_back = "none" if earlier == stance else earlier or "none"
    offered = not undoing and way_back != name
    undo = f"/topics/{topic_id}/stance/{way_back}?undoing=true" if offered else ""
    return redirect(request, back, notice, undo=undo)
