"""The lists of stories."""

from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Query, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.briefing.editions import starts_at_briefing
from aggregator.errors import NotFoundError
from aggregator.reading.tagging import existing_tag
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.reading.stories import newest_entry_id
from aggregator.store.reading.views import Cursor, View, list_stories
from aggregator.web.access.visitor import Reader
from aggregator.web.navigation import Navigation, load_navigation
from aggregator.web.reading.pictures import card_pictures
from aggregator.web.reading.story_lists import Listing, count_ungrouped, led_from_within, scope_query
from aggregator.web.rendering import render

router = APIRouter()

Show = Literal["unread", "all"]


class _ListPage:
    """`shown` is the newest entry at the time of the list's first page."""

    def __init__(self, request: Request, user: User, after: str, shown: int | None) -> None:
        self.request, self.user, self.shown = request, user, shown
        self.after = Cursor.parse(after) if after else None

    def draw(
        self,
        db: Connection,
        listing: Listing,
        template: str = "reading/list.html",
        navigation: Navigation | None = None,
        **values: object,
    ) -> Response:
        navigation = navigation or load_navigation(db, self.user.id)
        view = listing.view
        if view.state != "history":
            view = replace(view, oldest_first=self.user.preferences.oldest_first)
        page = list_stories(db, self.user.id, view, self.after)
        stories = [led_from_within(story, view) for story in page.stories]
        newest = newest_entry_id(db, self.user.id)
        shown = newest if self.shown is None else self.shown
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
            unread=_unread(navigation, listing),
            newest=newest,
            ungrouped=count_ungrouped(db, self.user),
            shown=shown,
            is_first_page=self.after is None,
            next_page=page.next and self._link(listing, after=str(page.next), shown=shown),
            **values,
        )

    def _link(self, listing: Listing, **position: object) -> str:
        path = listing.all_path if listing.view.state == "all" and listing.all_path else listing.path
        return f"{path}{'&' if '?' in path else '?'}{urlencode(position)}"


async def _list_page(
    request: Request, user: Reader, after: str = "", shown: Annotated[int | None, Query(ge=0)] = None
) -> _ListPage:
    return _ListPage(request, user, after, shown)


ListPage = Annotated[_ListPage, Depends(_list_page)]


@router.get("/")
def unread(page: ListPage, database: AppDatabase) -> Response:
    with database.read() as db:
        template = "briefing/invitation.html" if starts_at_briefing(db, page.user.id) else "reading/list.html"
        return page.draw(db, Listing(View("unread"), "Unread", "/", count="all"), template)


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
        return page.draw(db, Listing(View("all", tag=name), name, f"/tags/{quote(name)}"))


@router.get("/folders/{folder_id:int}")
def folder(folder_id: int, page: ListPage, database: AppDatabase, show: Show = "unread") -> Response:
    with database.read() as db:
        navigation = load_navigation(db, page.user.id)
        name = next((feed.folder for feed in navigation.feeds if feed.folder_id == folder_id), None)
        if name is None:
            raise NotFoundError("You have no such folder.")
        path = f"/folders/{folder_id}"
        listing = Listing(
            View(show, folder_id=folder_id), name, path, f"{path}?show=all", f"folder-{folder_id}"
        )
        return page.draw(db, listing, navigation=navigation)


@router.get("/feeds/{subscription_id:int}")
def feed(subscription_id: int, page: ListPage, database: AppDatabase, show: Show = "unread") -> Response:
    with database.read() as db:
        followed = get_subscription(db, page.user.id, subscription_id)
        path, view = f"/feeds/{followed.id}", View(show, subscription_id=followed.id)
        listing = Listing(view, followed.title, path, f"{path}?show=all", f"feed-{followed.id}")
        return page.draw(db, listing, "reading/feed.html", feed=followed)


def _unread(navigation: Navigation, listing: Listing) -> int:
    if listing.count == "all":
        return navigation.unread
    view = listing.view
    if view.folder_id:
        return sum(feed.unread_in_folder for feed in navigation.feeds if feed.folder_id == view.folder_id)
    return sum(feed.unread_in_feed for feed in navigation.feeds if feed.id == view.subscription_id)
