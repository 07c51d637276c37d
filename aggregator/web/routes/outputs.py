"""Publishing feeds and setting up webhooks."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings, SiteUrl
from aggregator.clock import utc_now
from aggregator.reading.publishing import publish_view, why_empty
from aggregator.search.rules import Condition, Field
from aggregator.store.feeds.subscriptions import by_folder, list_subscriptions
from aggregator.store.outputs import webhooks
from aggregator.store.outputs.output_feeds import (
    list_output_feeds,
    revoke_output_feed,
)
from aggregator.store.reading.tags import list_tags
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, render
from aggregator.webhooks.adding import add_webhook
from aggregator.webhooks.calling import send_ping

PAGE = "/settings/outputs"

router = APIRouter(prefix=PAGE)


@router.get("")
def show(request: Request, user: Reader, database: AppDatabase, site_url: SiteUrl) -> Response:
    with database.read() as db:
        feeds, hooks = list_output_feeds(db, user.id), webhooks.list_webhooks(db, user.id)
        folders, tags = by_folder(list_subscriptions(db, user.id)), list_tags(db, user.id)
        published = [(feed, why_empty(db, feed)) for feed in feeds]
    views = [
        ("all", "All stories"),
        ("starred", "Starred stories"),
        *((f"folder:{folder.id}", f"Folder: {folder.name}") for folder in folders if folder.id),
        *((f"tag:{tag.name}", f"Tag: {tag.name}") for tag in tags),
        ("search", "A search"),
    ]
    return render(
        request, "settings/outputs.html", feeds=published, webhooks=hooks, views=views, site_url=site_url
    )


@router.post("/feeds")
def publish(
    request: Request,
    user: Reader,
    database: AppDatabase,
    view: Annotated[str, Form(max_length=100)],
    q: Annotated[str, Form()] = "",
    by_topic: Annotated[bool, Form()] = False,
) -> Response:
    with database.write() as db:
        publish_view(db, user.id, view, q, utc_now(), by_topic)
    return redirect(request, PAGE, "Published. Give either address to your other reader.")


@router.post("/feeds/{output_id}/revoke")
def revoke(request: Request, user: Reader, database: AppDatabase, output_id: int) -> Response:
    with database.write() as db:
        revoke_output_feed(db, user.id, output_id)
    return redirect(request, PAGE, "That feed's addresses no longer work.")


@router.post("/webhooks")
def new_webhook(
    request: Request,
    user: Reader,
    database: AppDatabase,
    url: Annotated[str, Form()],
    field: Annotated[Field, Form()] = Field.TITLE,
    pattern: Annotated[str, Form()] = "",
    is_regex: Annotated[bool, Form()] = False,
    by_topic: Annotated[bool, Form()] = False,
) -> Response:
    with database.write() as db:
        add_webhook(db, user.id, url, Condition(field, pattern.strip(), is_regex), by_topic)
    return redirect(request, PAGE, "The webhook will hear of stories that arrive from now on.")


@router.post("/webhooks/{webhook_id}/test")
def test_webhook(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, webhook_id: int
) -> Response:
    if problem := send_ping(database, settings, user, webhook_id, utc_now()):
        return redirect(request, PAGE, f"The test failed. {problem}", failed=True)
    return redirect(request, PAGE, "The receiver accepted the test.")


@router.post("/webhooks/{webhook_id}/delete")
def delete_webhook(request: Request, user: Reader, database: AppDatabase, webhook_id: int) -> Response:
    with database.write() as db:
        webhooks.delete_webhook(db, user.id, webhook_id)
    return redirect(request, PAGE, "The webhook is deleted.")
