"""The lists of stories."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Query, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.briefing.newcomers import starts_at_briefing
from aggregator.clock import utc_now
from aggregator.library.floods import FLOOD, flood_from, worst_flood
from aggregator.reading.folds import can_fold, folded_page, is_folded
from aggregator.reading.tagging import existing_tag
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.senders import find_sender
from aggregator.store.feeds.subscriptions import get_folder, get_subscription
from aggregator.store.reading.folding import Snapshot, count_in_topics
from aggregator.store.reading.stories import newest_entry_id
from aggregator.store.reading.tags import unread_by_tag
from aggregator.store.reading.views import Cursor, View, list_stories
from aggregator.store.topics.membership import current_topic_id
from aggregator.store.topics.stances import followed_topic_ids
from aggregator.values import Showing
from aggregator.web.access.visitor import Reader
from aggregator.web.navigation import Navigation, load_navigation
from aggregator.web.reading.pictures import card_pictures
from aggregator.web.reading.story_lists import (
    Listing,
    count_backlog,
    led_from_within,
    scope_query,
    topic_list_path,
)
from aggregator.web.rendering import render

router = APIRouter()

Show = Literal["unread", "all"]


class _ListPage:
    """`shown` is the newest entry at the time of the list's first page, and `since` is that time."""

    def __init__(
        self, request: Request, user: User, after: str, shown: int | None, since: int | None
    ) -> None:
        self.request, self.user, self.shown, self.since = request, user, shown, since
        self.now = utc_now()
        self.after = Cursor.parse(after) if after else None

    def draw(
        self,
        db: Connection,
        listing: Listing,
        template: str = "reading/list.html",
        navigation: Navigation | None = None,
        unread: int | None = None,
        **values: object,
    ) -> Response:
        navigation = navigation or load_navigation(db, self.user.id)
        view = listing.view
        if view.state != "history":
            view = replace(view, oldest_first=self.user.preferences.oldest_first)
        newest = newest_entry_id(db, self.user.id)
        shown = newest if self.shown is None else self.shown
        snapshot = Snapshot.parse(shown, self.since, self.now)
        followed, counts, latest = set[int](), dict[int, int](), dict[int, datetime]()
        if is_folded(self.user, view):
            followed = followed_topic_ids(db, self.user.id)
            as_it_stood = snapshot if self.after else None
            page, counts, latest = folded_page(db, self.user.id, view, followed, self.after, as_it_stood)
        else:
            page = list_stories(db, self.user.id, view, self.after)
        stories = [led_from_within(story, view) for story in page.stories]
        return render(
            self.request,
            template if navigation.feeds or stories else "reading/begin.html",
            200,
            navigation=navigation,
            section=listing.path,
            listing=listing,
            stories=stories,
            pictures=card_pictures(self.request, self.user, stories),
            scope=scope_query(view),
            unread=_unread(navigation, listing) if unread is None else unread,
            can_fold=can_fold(self.user, view),
            topic_counts=counts,
            topic_times=latest,
            followed_topics=followed,
            can_mark_above=view.state in ("unread", "all"),
            since=snapshot.since,
            newest=newest,
            backlog=count_backlog(db, self.user),
            shown=shown,
            is_first_page=self.after is None,
            next_page=page.next
            and self._link(listing, after=str(page.next), shown=shown, since=snapshot.since),
            **values,
        )

    def _link(self, listing: Listing, **position: object) -> str:
        path = listing.all_path if listing.view.state == "all" and listing.all_path else listing.path
        return f"{path}{'&' if '?' in path else '?'}{urlencode(position)}"


async def _list_page(
    request: Request,
    user: Reader,
    after: str = "",
    shown: Annotated[int | None, Query(ge=0)] = None,
    since: Annotated[int | None, Query(ge=0)] = None,
) -> _ListPage:
    return _ListPage(request, user, after, shown, since)


ListPage = Annotated[_ListPage, Depends(_list_page)]


@router.get("/")
def unread(page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        navigation = load_navigation(db, page.user.id)
        listing = Listing(View("unread"), "Unread", "/", count="all")
        if starts_at_briefing(db, page.user.id, navigation.feeds):
            return page.draw(db, listing, "briefing/invitation.html", navigation)
        is_full = not page.after and any(feed.unread_overall >= FLOOD for feed in navigation.feeds)
        flood = worst_flood(db, page.user.id, utc_now()) if is_full else None
        return page.draw(db, listing, navigation=navigation, flood=flood)


@router.get("/topics/{topic_id:int}/unread")
def unfolded(topic_id: int, page: ListPage, database: AppDatabase, folder: int | None = None) -> Response:
    """What a folded row opens to."""
    with database.read() as db:
        topic_id = current_topic_id(db, page.user.id, topic_id)
        view = View("unread", folder_id=folder, topic_id=topic_id)
        count = count_in_topics(db, page.user.id, view, [topic_id]).get(topic_id, 0)
        listing = Listing(view, "Unread in this topic", topic_list_path(view, topic_id))
        return page.draw(db, listing, "reading/unfolded.html", unread=count, later_count=f"topic-{topic_id}")


@router.get("/all")
def everything(page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        return page.draw(db, Listing(View("all"), "All stories", "/all"))


@router.get("/starred")
def starred(page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        return page.draw(db, Listing(View("starred"), "Starred", "/starred"))


@router.get("/history")
def history(page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        return page.draw(db, Listing(View("history"), "History", "/history"))


@router.get("/tags/{tag:path}")
def tagged(tag: str, page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        name = existing_tag(db, page.user.id, tag)
        listing = Listing(View("all", tag=name), name, f"/tags/{quote(name)}")
        count = unread_by_tag(db, page.user.id).get(name, 0)
        return page.draw(db, listing, unread=count, later_count=f"tag-{name}")


@router.get("/folders/{folder_id:int}")
def folder(folder_id: int, page: ListPage, database: AppDatabase, show: Show = "unread") -> Response:
    with database.read() as db:
        found = get_folder(db, page.user.id, folder_id)
        path = f"/folders/{folder_id}"
        listing = Listing(
            View(show, folder_id=folder_id), found.name or "", path, f"{path}?show=all", f"folder-{folder_id}"
        )
        return page.draw(db, listing, showing=found.showing)


@router.get("/feeds/{subscription_id:int}")
def feed(subscription_id: int, page: ListPage, database: AppDatabase, show: Show = "unread") -> Response:
    with database.read() as db:
        followed = get_subscription(db, page.user.id, subscription_id)
        path, view = f"/feeds/{followed.id}", View(show, subscription_id=followed.id)
        listing = Listing(view, followed.title, path, f"{path}?show=all", f"feed-{followed.id}")
        flood = None if page.after else flood_from(db, followed, utc_now())
        showing = followed.showing or Showing.ALWAYS
        sender = find_sender(db, page.user.id, followed.url)
        return page.draw(
            db, listing, "reading/feed.html", feed=followed, showing=showing, flood=flood, sender=sender
        )


def _unread(navigation: Navigation, listing: Listing) -> int:
    if listing.count == "all":
        return navigation.unread
    view = listing.view
    if view.folder_id:
        return sum(feed.unread_in_folder for feed in navigation.feeds if feed.folder_id == view.folder_id)
    return sum(feed.unread_in_feed for feed in navigation.feeds if feed.id == view.subscription_id)
