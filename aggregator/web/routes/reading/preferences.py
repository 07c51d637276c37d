"""How a user likes to read."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.digest.choices import follow_time_zone
from aggregator.store.accounts.users import get_user, save_preferences
from aggregator.values import Strictness
from aggregator.values.preferences import Layout, Theme
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, render
from aggregator.web.time_zones import check_time_zone, time_zones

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
    strictness: Annotated[Strictness, Form()],
    time_zone: Annotated[str, Form()],
    layout: Annotated[Layout, Form()],
    theme: Annotated[Theme, Form()],
    grouping: Ticked = False,
    resurface: Ticked = False,
    oldest_first: Ticked = False,
    mark_on_scroll: Ticked = False,
) -> Response:
    check_time_zone(time_zone)
    old = user.preferences
    new = replace(
        old,
        grouping=grouping,
        strictness=strictness,
        resurface=resurface,
        time_zone=time_zone,
        oldest_first=oldest_first,
        layout=layout,
        theme=theme,
        mark_on_scroll=mark_on_scroll,
    )
    with database.write() as db:
        save_preferences(db, user.id, new)
        follow_time_zone(db, user, time_zone, utc_now())
    regrouping = (old.grouping, old.strictness) != (grouping, strictness)
    return redirect(
        request, "/settings", "Saved. Your stories are being regrouped." if regrouping else "Saved."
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
) -> Response:
    """The two switches above every list."""
    old = user.preferences
    order = old.oldest_first if oldest_first is None else oldest_first
    with database.write() as db:
        save_preferences(db, user.id, replace(old, layout=layout or old.layout, oldest_first=order))
    return redirect(request, back)
