"""One feed's settings, its access, and refreshing it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.fetch.messages import Access
from aggregator.library.access import allow_private, feed_of, set_access, stored_access
from aggregator.library.change_address import mend_address
from aggregator.library.editing import change_subscription
from aggregator.polling.poll import poll_feeds
from aggregator.store.discovery.contributors import has_consented
from aggregator.store.feeds.senders import find_sender
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.web.access.visitor import Admin, Reader
from aggregator.web.feed_forms import AccessForm, FeedForm
from aggregator.web.forms.edits import Was, edited
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, refuse, render
from aggregator.web.routes.feeds.newsletters import check_mailbox
from aggregator.web.wording import plural

router = APIRouter(prefix="/feeds/{subscription_id:int}")


@router.get("/edit")
def edit_page(request: Request, user: Reader, database: AppDatabase, subscription_id: int) -> Response:
    with database.read() as db:
        feed = get_subscription(db, user.id, subscription_id)
        state = feed_of(db, user.id, subscription_id)
        contributes = has_consented(db, user.id)
        sender = find_sender(db, user.id, feed.url)
    access = Access(**state.access or {})
    return render(
        request,
        "feeds/edit.html",
        feed=feed,
        contributes=contributes,
        access=access,
        allow_private=state.allow_private,
        is_page=bool(state.recipe),
        sender=sender,
    )


@router.post("/edit")
def save(
    request: Request,
    user: Reader,
    database: AppDatabase,
    subscription_id: int,
    form: Annotated[FeedForm, Form()],
    was: Was,
) -> Response:
    with database.write() as db:
        # An untouched title goes on following the feed's own.
        title = get_subscription(db, user.id, subscription_id).title
        changes = edited(form.model_dump(), {"title": title} | was)
        change_subscription(db, user.id, subscription_id, utc_now(), **changes)
    return redirect(request, _edit_path(subscription_id), "Saved.")


@router.post("/address")
def save_address(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    subscription_id: int,
    url: Annotated[str, Form()] = "",
) -> Response:
    try:
        problem = mend_address(database, settings, user, subscription_id, url, utc_now())
    except InputError as error:
        return refuse(request, _edit_path(subscription_id), f"Not saved. {error}")
    if problem:
        return redirect(
            request, _edit_path(subscription_id), f"Saved, but not checked. {problem}", failed=True
        )
    return redirect(request, _edit_path(subscription_id), "Saved. The next poll will use it.")


@router.post("/access")
def save_access(
    request: Request,
    user: Reader,
    database: AppDatabase,
    subscription_id: int,
    form: Annotated[AccessForm, Form()],
) -> Response:
    try:
        with database.write() as db:
            stored = Access(**feed_of(db, user.id, subscription_id).access or {})
            access = stored_access(form.access(stored, user.is_admin))
            set_access(db, user.id, subscription_id, access, utc_now())
    except InputError as error:
        return refuse(request, _edit_path(subscription_id), f"Not saved. {error}")
    return redirect(request, _edit_path(subscription_id), "Saved. The next poll will use it.")


@router.post("/access/clear")
def clear_access(request: Request, user: Reader, database: AppDatabase, subscription_id: int) -> Response:
    with database.write() as db:
        set_access(db, user.id, subscription_id, None, utc_now())
    return redirect(request, _edit_path(subscription_id), "The credentials, headers and proxy are gone.")


@router.post("/private")
def allow_private_address(
    request: Request,
    user: Admin,
    database: AppDatabase,
    subscription_id: int,
    allow: Annotated[bool, Form()] = False,
) -> Response:
    with database.write() as db:
        allow_private(db, user, subscription_id, allow, utc_now())
    return redirect(request, _edit_path(subscription_id), "Saved.")


@router.post("/refresh")
def refresh(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    subscription_id: int,
    back: Back,
) -> Response:
    with database.read() as db:
        feed = get_subscription(db, user.id, subscription_id)
        sender = find_sender(db, user.id, feed.url)
    if feed.paused:
        return redirect(request, back, "This feed is paused. Resume it to get new items.", failed=True)
    if sender:
        return check_mailbox(request, database, settings, sender.mailbox_id, back)
    summary = poll_feeds(database, settings, feed_ids=[feed.feed_id])
    if summary.postponed:
        return redirect(
            request, back, "The feed’s server has asked us to wait. Try again later.", failed=True
        )
    if summary.failed:
        with database.read() as db:
            error = get_subscription(db, user.id, subscription_id).error
        return redirect(request, back, error or "The feed could not be fetched.", failed=True)
    return redirect(
        request, back, f"{plural(summary.added, 'new item')}." if summary.added else "Nothing new."
    )


def _edit_path(subscription_id: int) -> str:
    return f"/feeds/{subscription_id}/edit"
