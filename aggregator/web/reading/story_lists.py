"""What the pages that list stories share."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query

from aggregator.store.reading.stories import Story
from aggregator.store.reading.views import View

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
    """The query string by which an action is told which feed, folder or tag it is within."""
    scope = {"feed": view.subscription_id, "folder": view.folder_id, "tag": view.tag}
    query = urlencode({name: value for name, value in scope.items() if value is not None})
    return f"?{query}" if query else ""


async def scoped_view(feed: int | None = None, folder: int | None = None, tag: TagName = None) -> View:
    """The dependency that reads `scope_query` back."""
    return View("unread", folder_id=folder, subscription_id=feed, tag=tag)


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
