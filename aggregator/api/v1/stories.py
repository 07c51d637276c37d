"""Stories, their state, and why their items are together."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import AppDatabase
from aggregator.api.v1.shapes import Change, Shape, Story
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.reading.starring import star_by_hand
from aggregator.search.query import parse_query
from aggregator.store.engine.shares import of_users
from aggregator.store.reading import read_state, stories, views
from aggregator.store.reading.search import Place, search
from aggregator.store.reading.tags import tag_name
from aggregator.store.topics.membership import current_topic_id
from aggregator.stories.reasons import Label, story_reasons

Limit = Annotated[int, Query(ge=1, le=200, description="Up to 200.")]
Cursor = Annotated[str | None, Query(description="The last page's next.")]

_KINDS = {
    Label.LEAD: "lead",
    Label.SAME_ADDRESS: "same_address",
    Label.SAME_TEXT: "same_text",
    Label.REPORT: "report",
    Label.MERGED: "merged",
}

router = APIRouter(tags=["Stories"])


class Stories(Shape):
    stories: list[Story]
    next: str | None
    """The cursor of the next page, or null on the last."""


class StoryChange(Change):
    """What is left out stays as it is."""

    read: bool = Field(default_factory=bool)
    """False also ends muting."""
    muted: bool = Field(default_factory=bool)
    starred: bool = Field(default_factory=bool)
    """True stars its lead, unless an item has a star. False takes the star from every item."""


class Reason(Shape):
    """Why an item is in its story."""

    item_id: int
    kind: str
    """One of lead, same_address, same_text, report and merged. More may be added."""
    compared_with: int | None
    """The item that brought it in."""
    score: float | None
    """For a report, how alike the two are, from 0 to 1. The scale depends on the grouping method."""
    sentence: str
    """For people: its wording may change."""


class Reasons(Shape):
    reasons: list[Reason]


@router.get("/stories")
def list_stories(
    user: AppUser,
    database: AppDatabase,
    state: Literal["unread", "all", "starred"] = "unread",
    feed_id: int | None = None,
    folder_id: int | None = None,
    tag: str | None = None,
    topic_id: int | None = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Stories:
    """Stories, the latest first. Give at most one of feed_id, folder_id and tag; topic_id narrows any."""
    if [feed_id, folder_id, tag].count(None) < 2:
        raise InputError("Give at most one of feed_id, folder_id and tag.")
    with database.read() as db:
        topic = None if topic_id is None else current_topic_id(db, user.id, topic_id)
        view = views.View(state, folder_id, feed_id, None if tag is None else tag_name(tag), topic_id=topic)
        page = views.list_stories(db, user.id, view, views.Cursor.parse(cursor) if cursor else None, limit)
        found = Story.of_each(db, user.id, page.stories)
    return Stories(stories=found, next=str(page.next) if page.next else None)


@router.get("/search")
def search_stories(
    user: AppUser,
    database: AppDatabase,
    q: Annotated[str, Query(description="As in the search box.")],
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Stories:
    """Stories with an item that matches."""
    with database.read() as db:
        page = search(db, user.id, parse_query(q), Place.parse(cursor) if cursor else None, limit)
        found = Story.of_each(db, user.id, [hit.story for hit in page.hits])
    return Stories(stories=found, next=str(page.next) if page.next else None)


@router.get("/stories/{story_id}")
def get_story(user: AppUser, database: AppDatabase, story_id: int) -> Story:
    """One story. The id of any of its items works too."""
    with database.read() as db:
        return Story.of_each(db, user.id, [stories.get_story(db, user.id, story_id)])[0]


@router.patch("/stories/{story_id}")
def change_story(user: AppUser, database: AppDatabase, story_id: int, change: StoryChange) -> Story:
    """Mark a story read or unread, mute it or star it."""
    given = change.given()
    with database.write(of_users(user.id)) as db:
        story = stories.get_story(db, user.id, story_id)
        if change.read:
            read_state.mark_stories_read(db, user.id, [story_id], utc_now())
        elif "read" in given:
            read_state.mark_stories_unread(db, user.id, [story_id])
        if "muted" in given:
            read_state.mute_stories(db, user.id, [story_id], change.muted)
        if given.get("starred") is False:
            read_state.unstar_entries(db, user.id, [entry.id for entry in story.entries])
        elif change.starred and not story.starred:
            star_by_hand(db, user.id, [story.lead.id], utc_now())
    return get_story(user, database, story_id)


@router.get("/stories/{story_id}/reasons")
def get_reasons(user: AppUser, database: AppDatabase, story_id: int) -> Reasons:
    """Why each item is in the story, even one that a rule muted."""
    with database.read() as db:
        found = story_reasons(db, stories.get_story(db, user.id, story_id))
    return Reasons(
        reasons=[
            Reason(
                item_id=key,
                kind=_KINDS[each.label],
                compared_with=each.other_id,
                score=each.explanation.score if each.explanation else None,
                sentence=each.sentence,
            )
            for key, each in found.items()
        ]
    )
