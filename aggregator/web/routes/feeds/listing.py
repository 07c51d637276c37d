"""All of a user's feeds at once: the list, changes to several, folders and health."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.library.editing import change_subscription, rename_folder, unsubscribe
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.health import feed_health
from aggregator.store.feeds.polling import change_feed
from aggregator.store.feeds.subscriptions import Subscription, by_folder, list_subscriptions
from aggregator.values import FeedGrouping
from aggregator.web.access.visitor import Reader
from aggregator.web.feed_forms import Name
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, render
from aggregator.web.wording import plural

router = APIRouter()


class BulkForm(BaseModel):
    action: Literal["move", "pause", "resume", "refresh", "full", "copies", "never", "unsubscribe"]
    feed: list[int] = []
    whole_folder: list[int] = []  # 0 is the feeds in no folder
    folder: Name = ""
    confirmed: bool = False


@router.get("/feeds")
def feeds_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        folders = by_folder(list_subscriptions(db, user.id))
    return render(request, "feeds/list.html", folders=folders)


@router.get("/feeds/health")
def health_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    now = utc_now()
    with database.read() as db:
        feeds = feed_health(db, user.id, now)
    return render(request, "feeds/health.html", feeds=feeds, now=now, section="/feeds/health")


@router.post("/feeds/bulk")
def change_several(
    request: Request, user: Reader, database: AppDatabase, form: Annotated[BulkForm, Form()]
) -> Response:
    with database.read() as db:
        followed = list_subscriptions(db, user.id)
    chosen = [each for each in followed if each.id in form.feed or (each.folder_id or 0) in form.whole_folder]
    if not chosen:
        return redirect(request, "/feeds", "Tick the feeds to change first.", failed=True)
    if form.action == "unsubscribe" and not form.confirmed:
        return render(request, "feeds/unsubscribe.html", chosen=chosen, form=form)
    for feed in chosen:
        # A transaction each, since one feed can have many thousands of entries.
        with database.write() as db:
            _change(db, user.id, feed, form, utc_now())
    done = {"unsubscribe": "Unsubscribed from", "refresh": "Refreshing", "move": "Moved"}.get(form.action)
    return redirect(request, "/feeds", f"{done or 'Changed'} {plural(len(chosen), 'feed')}.")


@router.post("/feeds/refresh")
def refresh_all(request: Request, user: Reader, database: AppDatabase, back: Back) -> Response:
    with database.write() as db:
        running = [feed for feed in list_subscriptions(db, user.id) if not feed.paused]
        for feed in running:
            change_feed(db, feed.feed_id, {"next_poll_at": utc_now()})
    notice = f"Refreshing {plural(len(running), 'feed')}. New stories will be here shortly."
    return redirect(request, back, notice)


@router.post("/folders/{folder_id:int}/rename")
def rename(
    request: Request, user: Reader, database: AppDatabase, folder_id: int, name: Annotated[Name, Form()] = ""
) -> Response:
    with database.write() as db:
        rename_folder(db, user.id, folder_id, name, utc_now())
    return redirect(request, "/feeds", "Folder renamed." if name else "Folder removed. Its feeds stay.")


def _change(db: Connection, user_id: int, feed: Subscription, form: BulkForm, now: datetime) -> None:
    match form.action:
        case "move":
            change_subscription(db, user_id, feed.id, now, folder=form.folder)
        case "pause" | "resume":
            change_subscription(db, user_id, feed.id, now, paused=form.action == "pause")
        case "refresh":
            change_feed(db, feed.feed_id, {"next_poll_at": now, "retired": False})
        case "unsubscribe":
            unsubscribe(db, user_id, feed.id)
        case grouping:
            change_subscription(db, user_id, feed.id, now, grouping=FeedGrouping(grouping))
