"""The objects of the API. Their docstrings become its reference."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from aggregator.feeds.urls import without_credentials
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import Subscription
from aggregator.store.reading import stories
from aggregator.store.reading.tags import tags_of

Time = Annotated[datetime, AfterValidator(lambda moment: moment.replace(microsecond=0))]
Name = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Shape(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Input(Shape):
    model_config = ConfigDict(extra="forbid", strict=True)


class Change(Input):
    """Its fields' defaults are factories, which the reference does not show: they are never applied."""

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Error(Shape):
    detail: str
    """What went wrong, in words."""


class Feed(Shape):
    id: int
    url: str
    title: str
    site_url: str
    """May be empty."""
    folder_id: int | None
    folder: str | None
    paused: bool
    preferred: bool
    """Its items lead their stories."""
    unread: int
    """Unread stories that it has an item in."""
    error: str | None
    """Why the last poll failed; null if it worked, or none has been made."""

    @classmethod
    def of(cls, feed: Subscription) -> Self:
        own = {"url": without_credentials(feed.url), "unread": feed.unread_in_feed}
        return cls.model_validate(feed._asdict() | own)


class Enclosure(Shape):
    url: str
    type: str
    """A media type. May be empty."""


class Item(Shape):
    """One article, as one feed gave it."""

    id: int
    """Grows with arrival, and is never reused."""
    story_id: int
    """Changes when it is grouped, which is shortly after it arrives, and at merges and splits."""
    topic_id: int
    """Its story's."""
    feed_id: int
    """A starred or tagged item outlives its feed."""
    source: str
    """Its feed's title."""
    title: str
    """Plain text."""
    url: str
    """May be empty."""
    author: str
    """May be empty."""
    summary: str
    """The start of its text, plain."""
    published: Time
    enclosures: list[Enclosure]
    read: bool
    starred: bool
    tags: list[str]

    @classmethod
    def of_each(cls, db: Connection, user_id: int, entries: Sequence[stories.Entry]) -> dict[int, Self]:
        tags = tags_of(db, user_id, (entry.id for entry in entries))
        return {
            entry.id: cls(
                id=entry.id,
                story_id=entry.story_id,
                topic_id=entry.topic_id,
                feed_id=entry.subscription_id,
                source=entry.source,
                title=entry.title,
                url=entry.url,
                author=entry.author,
                summary=entry.summary,
                published=entry.published_at,
                enclosures=[Enclosure(url=each.url, type=each.type) for each in entry.enclosures],
                read=entry.is_read,
                starred=entry.starred_at is not None,
                tags=tags.get(entry.id, []),
            )
            for entry in entries
        }


class FullItem(Item):
    """An item with its text."""

    content: str
    """Sanitised HTML: the whole article if you set its feed to fetch that, else what the feed gave."""


class Story(Shape):
    """The items that report one event."""

    id: int
    """After a merge, an old id gives the story that took it in."""
    topic_id: int
    """The running affair that it is part of. A lone story is a topic of one."""
    title: str
    """Its lead's, as are url and summary."""
    url: str
    summary: str
    last_published: Time
    """When its latest item was published."""
    read: bool
    muted: bool
    """It stays read, whatever joins it."""
    starred: bool
    """Any of its items is."""
    independent_sources: int
    """Outlets that report it, less those that only carry a copy."""
    items: list[Item]
    """The lead, then the others from the oldest. Those that a rule muted are left out."""

    @classmethod
    def of_each(cls, db: Connection, user_id: int, found: Sequence[stories.Story]) -> list[Self]:
        items = Item.of_each(db, user_id, [entry for story in found for entry in story.entries])
        return [
            cls(
                id=story.id,
                topic_id=story.topic_id,
                title=story.lead.title,
                url=story.lead.url,
                summary=story.lead.summary,
                last_published=story.at,
                read=not story.unread,
                muted=story.muted,
                starred=story.starred,
                independent_sources=story.independent_sources,
                items=[items[entry.id] for entry in story.entries],
            )
            for story in found
        ]
