"""Choosing how much of a feed or folder reaches Unread."""

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.library.floods import flow_of
from aggregator.store.feeds.showing import set_feed_showing, set_folder_showing
from aggregator.store.feeds.subscriptions import by_folder, list_subscriptions
from aggregator.values import Showing
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, render

router = APIRouter()

_NOTICES = {
    Showing.ALWAYS: "Unread shows all of this {0}’s stories.",
    Showing.SHARED: "Unread shows this {0}’s stories once another source carries them.",
    Showing.NEVER: "This {0} is kept out of Unread. Its own page has all its stories.",
}


@router.get("/feeds/busy")
def busy_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    now = utc_now()
    with database.read() as db:
        followed = list_subscriptions(db, user.id)
        flows = {feed.id: flow_of(db, feed, now) for feed in followed}
    folders = by_folder(followed)
    for folder in folders:
        folder.subscriptions.sort(key=lambda feed: -flows[feed.id].a_day)
    folders.sort(key=lambda folder: -flows[folder.subscriptions[0].id].a_day)
    return render(request, "feeds/busy.html", folders=folders, flows=flows)


@router.post("/feeds/{subscription_id:int}/showing/{showing}")
def show_feed(
    request: Request, user: Reader, database: AppDatabase, back: Back, subscription_id: int, showing: Showing
) -> Response:
    with database.write() as db:
        set_feed_showing(db, user.id, subscription_id, showing)
    return _saved(request, back, "feed", subscription_id, showing)


@router.post("/folders/{folder_id:int}/showing/{showing}")
def show_folder(
    request: Request, user: Reader, database: AppDatabase, back: Back, folder_id: int, showing: Showing
) -> Response:
    with database.write() as db:
        set_folder_showing(db, user.id, folder_id, showing)
    return _saved(request, back, "folder", folder_id, showing)


def _saved(request: Request, back: str, kind: str, key: int, showing: Showing) -> Response:
    place = f"{back}#{kind}-{key}" if back == "/feeds/busy" else back
    return redirect(request, place, _NOTICES[showing].format(kind))
