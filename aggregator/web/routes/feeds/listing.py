"""All of a user's feeds at once: the list, changes to several, folders and health."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.library.editing import change_subscription, rename_folder, unsubscribe
from aggregator.library.refreshing import Refreshed, refresh
from aggregator.reading.publishing import published_folders
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.health import feed_health
from aggregator.store.feeds.subscriptions import Subscription, by_folder, list_subscriptions
from aggregator.values import FeedGrouping
from aggregator.web.access.visitor import Reader
from aggregator.web.feed_forms import Name
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, refuse, render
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
        published = published_folders(db, user.id)
    return render(request, "feeds/list.html", folders=folders, published=published)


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
        return refuse(request, "/feeds", "Tick the feeds to change first.")
    if form.action == "unsubscribe" and not form.confirmed:
        return render(request, "feeds/unsubscribe.html", chosen=chosen, form=form)
    if form.action == "refresh":
        with database.write() as db:
            refreshed = refresh(db, chosen, utc_now(), revive=True)
        return _say_refreshed(request, "/feeds", refreshed)
    for feed in chosen:
        # A transaction each, since one feed can have many thousands of entries.
        with database.write() as db:
            _change(db, user.id, feed, form, utc_now())
    done = {"unsubscribe": "Unsubscribed from", "move": "Moved"}.get(form.action)
    return redirect(request, "/feeds", f"{done or 'Changed'} {plural(len(chosen), 'feed')}.")


@router.post("/feeds/refresh")
def refresh_all(request: Request, user: Reader, database: AppDatabase, back: Back) -> Response:
    with database.write() as db:
        refreshed = refresh(db, list_subscriptions(db, user.id), utc_now(), revive=False)
    return _say_refreshed(request, back, refreshed)


@router.post("/folders/{folder_id:int}/rename")
def rename(
    request: Request, user: Reader, database: AppDatabase, folder_id: int, name: Annotated[Name, Form()] = ""
) -> Response:
    with database.write() as db:
        rename_folder(db, user.id, folder_id, name, utc_now())
    return redirect(request, "/feeds", "Folder renamed." if name else "Folder removed. Its feeds stay.")


def _say_refreshed(request: Request, path: str, refreshed: Refreshed) -> Response:
    soon, paused, later = refreshed
    parts = [f"Refreshing {plural(soon, 'feed')}." if soon else "Nothing can be refreshed now."]
    if paused:
        parts.append(f"Left out {plural(paused, 'paused feed')}.")
    if later:
        parts.append(f"{plural(later, 'feed')} will follow, as the server asked us to wait.")
    return redirect(request, path, " ".join(parts), failed=not soon)


def _change(db: Connection, user_id: int, feed: Subscription, form: BulkForm, now: datetime) -> None:
    match form.action:
        case "move":
            change_subscription(db, user_id, feed.id, now, folder=form.folder)
        case "pause" | "resume":
            change_subscription(db, user_id, feed.id, now, paused=form.action == "pause")
        case "unsubscribe":
            unsubscribe(db, user_id, feed.id)
        case grouping:
            change_subscription(db, user_id, feed.id, now, grouping=FeedGrouping(grouping))
