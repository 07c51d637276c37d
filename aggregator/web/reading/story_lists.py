"""What the pages that list stories share."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote, urlencode

from fastapi import Depends, Form, Query

from aggregator.clock import utc_now
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.reading.progress import count_awaiting_topics, count_unfetched, count_unplaced
from aggregator.store.reading.stories import Story
from aggregator.store.reading.views import View
from aggregator.web.paths import local_path

MOST_ROWS = 500  # that a request may name
# PostgreSQL refuses a NUL in any text.
TagName = Annotated[str | None, Query(pattern=r"^[^\x00]*$")]


@dataclass(frozen=True, slots=True)
class Listing:
    """A view, with the words around it."""

    view: View
    title: str
    path: str
    all_path: str = ""  # the same list with its read stories, if it has such a twin
    count: str = ""  # its name among `unread_counts`


def scope_query(view: View) -> str:
    """The query string by which an action is told which feed, folder, tag or topic it is within."""
    return _query(_scope(view))


async def scoped_view(
    feed: int | None = None, folder: int | None = None, tag: TagName = None, topic: int | None = None
) -> View:
    """The dependency that reads `scope_query` back."""
    return View("unread", folder_id=folder, subscription_id=feed, tag=tag, topic_id=topic)


class Origin(NamedTuple):
    """The list that a story was opened from. Every link onward carries it."""

    view: View
    path: str

    def link(self, story_id: int, entry: int | None = None, text: str | None = None) -> str:
        """To a story's page, which marks it read."""
        return f"/stories/{story_id}{self.query(entry=entry, text=text)}"

    def within(self, story_id: int, entry: int | None = None, text: str | None = None) -> str:
        """From a story's page to itself, which leaves its state as the reader has set it."""
        return f"/stories/{story_id}{self.query(entry=entry, text=text, mark='false')}"

    def query(self, **more: object) -> str:
        return _query(more | self.fields())

    def fields(self) -> dict[str, object]:
        show = self.view.state if self.view.state in ("all", "starred") else None
        path = None if self.path == _first_page(self.view) else self.path
        return _given(_scope(self.view) | {"show": show, "from": path})


async def _origin(
    scope: Annotated[View, Depends(scoped_view)],
    show: Literal["unread", "all", "starred"] = "unread",
    path: Annotated[str, Query(alias="from")] = "",
) -> Origin:
    view = replace(scope, state=show)
    return Origin(view, local_path(path, _first_page(view)))


OpenedFrom = Annotated[Origin, Depends(_origin)]


# In one field, since a topic may have more stories than a form may have fields.
ID_LIST = r"^([0-9]{1,19}( |$))*$"


async def _story_ids(stories: Annotated[str, Form(pattern=ID_LIST)] = "") -> list[int]:
    return list(map(int, stories.split()))


StoryIds = Annotated[list[int], Depends(_story_ids)]


class Backlog(NamedTuple):
    """Why a list is not yet as it will be."""

    unfetched: int  # feeds
    ungrouped: int  # items, listed singly only because grouping has not come to them yet
    awaited: str  # what they wait for

    @property
    def is_fetching(self) -> bool:
        return self.unfetched > 1


def count_backlog(db: Connection, user: User) -> Backlog:
    unfetched = count_unfetched(db, user.id, utc_now())
    if not user.preferences.grouping:
        return Backlog(unfetched, 0, "")
    if unplaced := count_unplaced(db, user.id):
        return Backlog(unfetched, unplaced, "stories")
    return Backlog(unfetched, count_awaiting_topics(db, user.id), "topics")


def led_from_within(story: Story, view: View) -> Story:
    """In a feed, a folder or the starred list, the report that belongs there stands for the story."""
    for entry in story.entries:
        if (
            entry.subscription_id == view.subscription_id
            or (view.folder_id is not None and entry.folder_id == view.folder_id)
            or (view.state == "starred" and entry.starred_at)
        ):
            others = [other for other in story.entries if other is not entry]
            return Story(entry, sorted(others, key=lambda other: other.published_at), story.hidden)
    return story


def topic_list_path(view: View, topic_id: int) -> str:
    """The list that a folded row of this view opens to."""
    return f"/topics/{topic_id}/unread{_query({'folder': view.folder_id})}"


def _first_page(view: View) -> str:
    if view.topic_id is not None:
        return topic_list_path(view, view.topic_id)
    if view.tag is not None:
        return f"/tags/{quote(view.tag)}"
    if view.subscription_id is None and view.folder_id is None:
        return "/" if view.state in ("unread", "history") else f"/{view.state}"
    path = f"/feeds/{view.subscription_id}" if view.folder_id is None else f"/folders/{view.folder_id}"
    return f"{path}?show=all" if view.state == "all" else path


def _scope(view: View) -> dict[str, object]:
    return {"feed": view.subscription_id, "folder": view.folder_id, "tag": view.tag, "topic": view.topic_id}


def _given(values: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _query(values: dict[str, object]) -> str:
    query = urlencode(_given(values))
    return f"?{query}" if query else ""
