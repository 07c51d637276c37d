"""The feeds that a user follows."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.api.v1.shapes import Change, Feed, Input, Name, Shape
from aggregator.clock import utc_now
from aggregator.errors import FeedError, FetchError, InputError
from aggregator.library import subscribe
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.store.feeds.subscriptions import get_subscription, list_subscriptions

router = APIRouter(prefix="/feeds", tags=["Feeds"])


class Feeds(Shape):
    feeds: list[Feed]


class NewFeed(Input):
    url: Annotated[str, StringConstraints(max_length=4000)]
    """A feed's address, or that of a site which offers one."""
    title: Name | None = None
    folder: Name | None = None


class FeedChange(Change):
    """What is left out stays as it is."""

    title: Name | None = None
    """Null or empty for the feed's own."""
    folder: Name | None = None
    """Null or empty for none."""
    paused: bool = Field(default_factory=bool)
    preferred: bool = Field(default_factory=bool)


@router.get("")
def list_feeds(user: AppUser, database: AppDatabase) -> Feeds:
    """Every feed that you follow."""
    with database.read() as db:
        return Feeds(feeds=[Feed.of(each) for each in list_subscriptions(db, user.id)])


@router.post("", status_code=201, responses={200: {"model": Feed, "description": "It was already followed."}})
def add_feed(
    user: AppUser, database: AppDatabase, settings: AppSettings, new: NewFeed, response: Response
) -> Feed:
    """Fetch a feed and follow it. If the address offers several, the error lists them."""
    try:
        added = subscribe.add_feed(
            database, settings, user, new.url, utc_now(), folder=new.folder or "", title=new.title or ""
        )
    except (FetchError, FeedError) as error:
        raise InputError(str(error)) from error
    if isinstance(added, subscribe.Choice):
        raise InputError(f"This address offers several feeds: {' '.join(each.url for each in added.feeds)}")
    response.status_code = 200 if added.already else 201
    return get_feed(user, database, added.subscription_id)


@router.get("/{feed_id}")
def get_feed(user: AppUser, database: AppDatabase, feed_id: int) -> Feed:
    """One feed."""
    with database.read() as db:
        return Feed.of(get_subscription(db, user.id, feed_id))


@router.patch("/{feed_id}")
def change_feed(user: AppUser, database: AppDatabase, feed_id: int, change: FeedChange) -> Feed:
    """Rename, move, pause or prefer a feed."""
    given: dict[str, Any] = {name: "" if value is None else value for name, value in change.given().items()}
    with database.write() as db:
        change_subscription(db, user.id, feed_id, utc_now(), **given)
        return Feed.of(get_subscription(db, user.id, feed_id))


@router.delete("/{feed_id}", status_code=204)
def remove_feed(user: AppUser, database: AppDatabase, feed_id: int) -> None:
    """Stop following a feed. Its starred and tagged items stay."""
    with database.write() as db:
        unsubscribe(db, user.id, feed_id)
