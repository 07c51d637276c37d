"""How a user likes to read."""

from dataclasses import asdict, replace
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response
from pydantic import AwareDatetime

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.digest.choices import follow_time_zone
from aggregator.reading.expiry import expire_at_once
from aggregator.store.accounts.users import get_user, save_preferences
from aggregator.store.reading.markings import undo_marking
from aggregator.values import Strictness
from aggregator.values.preferences import Layout, Theme
from aggregator.web.access.visitor import Reader
from aggregator.web.forms.edits import Was, edited
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, render
from aggregator.web.time_zones import check_time_zone, time_zones
from aggregator.web.wording import plural

router = APIRouter()

# A browser sends nothing for a box that is not ticked.
Ticked = Annotated[bool, Form()]


@router.get("/settings")
def show_preferences(request: Request, user: Reader) -> Response:
    return render(request, "settings/reading.html", chosen=user.preferences, time_zones=time_zones())


@router.post("/settings")
def change_preferences(
    request: Request,
    user: Reader,
    database: AppDatabase,
    was: Was,
    strictness: Annotated[Strictness, Form()],
    time_zone: Annotated[str, Form()],
    layout: Annotated[Layout, Form()],
    theme: Annotated[Theme, Form()],
    grouping: Ticked = False,
    resurface: Ticked = False,
    oldest_first: Ticked = False,
    mark_on_scroll: Ticked = False,
    fold_topics: Ticked = False,
    expire_days: Annotated[int, Form(ge=0, le=3650)] = 0,
) -> Response:
    check_time_zone(time_zone)
    old = user.preferences
    sent = replace(
        old,
        grouping=grouping,
        strictness=strictness,
        resurface=resurface,
        time_zone=time_zone,
        oldest_first=oldest_first,
        layout=layout,
        theme=theme,
        mark_on_scroll=mark_on_scroll,
        fold_topics=fold_topics,
        expire_days=expire_days,
    )
    new = replace(old, **edited(asdict(sent), was))
    with database.write() as db:
        save_preferences(db, user.id, new)
        follow_time_zone(db, user, new.time_zone, utc_now())
        is_new_age = new.expire_days not in (0, old.expire_days)
        if is_new_age and (expired := expire_at_once(db, user.id, new.expire_days, utc_now())).stories:
            notice = f"Saved. {plural(expired.stories, 'story has', 'stories have')} expired."
            undo = f"/settings/expiry/undo/{quote(expired.at.isoformat())}"
            return redirect(request, "/settings", notice, undo=undo)
    regrouping = (old.grouping, old.strictness) != (new.grouping, new.strictness)
    return redirect(
        request, "/settings", "Saved. Your stories are being regrouped." if regrouping else "Saved."
    )


@router.post("/settings/expiry/undo/{marked}")
def undo_expiry(request: Request, user: Reader, database: AppDatabase, marked: AwareDatetime) -> Response:
    """The age goes too, or the same stories would soon expire again."""
    with database.write() as db:
        if not (count := undo_marking(db, user.id, marked)):
            return redirect(request, "/settings", "Nothing was left to undo.")
        save_preferences(db, user.id, replace(user.preferences, expire_days=0))
    return redirect(
        request, "/settings", f"Undone for {plural(count, 'story', 'stories')}. Nothing expires now."
    )


@router.post("/settings/first-zone", status_code=204)
def take_browsers_zone(user: Reader, database: AppDatabase, time_zone: Annotated[str, Form()]) -> None:
    """Sent by a new user's first page. It never overrules a zone that has been set."""
    check_time_zone(time_zone)
    with database.write() as db:
        user = get_user(db, user.id)
        if not user.has_time_zone:
            save_preferences(db, user.id, replace(user.preferences, time_zone=time_zone))
            follow_time_zone(db, user, time_zone, utc_now())


@router.post("/settings/lists")
def change_lists(
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    layout: Layout | None = None,
    oldest_first: bool | None = None,
    fold_topics: bool | None = None,
) -> Response:
    """The switches above every list."""
    old = user.preferences
    order = old.oldest_first if oldest_first is None else oldest_first
    folding = old.fold_topics if fold_topics is None else fold_topics
    with database.write() as db:
        save_preferences(
            db, user.id, replace(old, layout=layout or old.layout, oldest_first=order, fold_topics=folding)
        )
    return redirect(request, back)
