"""The Fever API, at the addresses of both Miniflux and FreshRSS."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from aggregator.api.credentials import authenticate_fever
from aggregator.api.dependencies import AppDatabase
from aggregator.api.parameters import Fields, SentFields
from aggregator.api.sync import SyncAccount, SyncItem
from aggregator.clock import utc_now
from aggregator.reading.starring import star_by_hand
from aggregator.store.engine.shares import of_users
from aggregator.store.feeds.subscriptions import Subscription, by_folder
from aggregator.store.reading import sync
from aggregator.store.reading.read_state import unstar_entries
from aggregator.store.reading.sync_icons import icon_images

VERSION = 3
PAGE = 50
# The protocol says 50, but some apps ask for all their unread items at once.
MAX_WITH_IDS = 5000
_EVERY_GROUP = 0
# Read You cannot sync a feed that is in no group.
_UNFILED_GROUP = 2**31 - 1
_NORMAL_HEAT = 98.6  # Fever shows a link's rank as a body temperature, in Fahrenheit

router = APIRouter(include_in_schema=False)


@router.api_route("/fever", methods=["GET", "POST"])
@router.api_route("/fever/", methods=["GET", "POST"])
@router.api_route("/api/fever.php", methods=["GET", "POST"])
def fever(fields: SentFields, database: AppDatabase) -> Response:
    login = authenticate_fever(database, fields.text("api_key"))
    if login is None:
        return JSONResponse({"api_version": VERSION, "auth": 0})
    account = SyncAccount(database, login)
    followed = account.subscriptions()
    refreshed = max((_seconds(feed.succeeded_at) for feed in followed), default=0)
    reply: dict[str, object] = {"api_version": VERSION, "auth": 1, "last_refreshed_on_time": refreshed}
    if "mark" in fields:
        _mark(account, fields, followed)
    elif "unread_item_ids" in fields or ("items" in fields and "with_ids" not in fields):
        account.wait_for_grouping()
    reply |= _feeds_and_groups(account, fields, followed)
    if "items" in fields:
        with database.read() as db:
            reply["total_items"] = sync.count_entries(db, login.user.id)
        reply["items"] = [_item(item) for item in account.items(_wanted_ids(account, fields, followed))]
    if "links" in fields:
        reply["links"] = [] if (fields.number("page") or 1) > 1 else _hot_links(account)
    if "unread_item_ids" in fields or fields.text("as") in ("read", "unread"):
        reply["unread_item_ids"] = _joined(account.ids(replace(account.everything, unread=True)))
    if "saved_item_ids" in fields or fields.text("as") in ("saved", "unsaved"):
        reply["saved_item_ids"] = _joined(account.ids(replace(account.everything, starred=True)))
    return JSONResponse(reply)


def _feeds_and_groups(
    account: SyncAccount, fields: Fields, followed: Sequence[Subscription]
) -> dict[str, object]:
    reply: dict[str, object] = {}
    folders = by_folder(followed)
    if "groups" in fields:
        reply["groups"] = [
            {"id": folder.id or _UNFILED_GROUP, "title": folder.name or "Uncategorized"} for folder in folders
        ]
    if "groups" in fields or "feeds" in fields:
        reply["feeds_groups"] = [
            {
                "group_id": folder.id or _UNFILED_GROUP,
                "feed_ids": _joined([feed.id for feed in folder.subscriptions]),
            }
            for folder in folders
        ]
    if "feeds" in fields:
        reply["feeds"] = [_feed(feed) for feed in followed]
    if "favicons" in fields:
        with account.database.read() as db:
            reply["favicons"] = [
                {"id": key, "data": f"{media_type};base64,{b64encode(image).decode()}"}
                for key, (media_type, image) in icon_images(db, account.user.id).items()
            ]
    return reply


def _wanted_ids(account: SyncAccount, fields: Fields, followed: Sequence[Subscription]) -> list[int]:
    if "with_ids" in fields:
        return fields.numbers("with_ids")[:MAX_WITH_IDS]
    stream = account.everything
    feed_ids, group_ids = set(fields.numbers("feed_ids")), set(fields.numbers("group_ids"))
    if feed_ids or group_ids:
        chosen = [feed.id for feed in followed if feed.id in feed_ids or _group(feed) in group_ids]
        stream = replace(stream, subscription_ids=chosen)
    since_id, max_id = fields.number("since_id"), fields.number("max_id")
    stream = replace(stream, above_id=since_id, below_id=max_id or None)
    return account.ids(stream, PAGE, oldest_first=max_id is None or bool(since_id))


def _mark(account: SyncAccount, fields: Fields, followed: Sequence[Subscription]) -> None:
    kind, state, wanted = fields.text("mark"), fields.text("as"), fields.numbers("id")
    if kind == "item":
        with account.database.write(of_users(account.user.id)) as db:
            if state == "read":
                sync.mark_read(db, account.everything, wanted, utc_now())
            elif state == "unread":
                sync.mark_unread(db, account.everything, wanted)
            elif state == "saved":
                star_by_hand(db, account.user.id, wanted, utc_now())
            elif state == "unsaved":
                unstar_entries(db, account.user.id, wanted)
    elif kind in ("feed", "group") and state == "read":
        # Group -1, Fever's "sparks", is not a number to `Fields`, and so marks nothing.
        if kind == "feed":
            chosen = [feed.id for feed in followed if feed.id in wanted]
        else:
            chosen = [feed.id for feed in followed if _group(feed) in wanted or _EVERY_GROUP in wanted]
        account.mark_all_read(replace(account.everything, subscription_ids=chosen), fields.end_of("before"))


def _group(feed: Subscription) -> int:
    return feed.folder_id or _UNFILED_GROUP


def _feed(feed: Subscription) -> dict[str, object]:
    return {
        "id": feed.id,
        "favicon_id": feed.id,
        "title": feed.title,
        "url": feed.url,
        "site_url": feed.site_url,
        "is_spark": 0,
        "last_updated_on_time": _seconds(feed.succeeded_at),
    }


def _item(item: SyncItem) -> dict[str, object]:
    entry = item.entry
    return {
        "id": entry.id,
        "feed_id": item.feed_id,
        "title": entry.title,
        "author": entry.author,
        "html": item.html,
        "url": entry.url,
        "is_saved": int(entry.starred_at is not None),
        "is_read": int(not item.unread),
        "created_on_time": _seconds(entry.published_at),
    }


def _hot_links(account: SyncAccount) -> list[dict[str, object]]:
    """The briefing. Fever's groups hold whole feeds, so it cannot be one of them."""
    account.briefing.renew()
    rows = account.briefing.rows
    return [
        {
            "id": item.entry.id,
            "feed_id": item.feed_id,
            "item_id": item.entry.id,
            "temperature": round(_NORMAL_HEAT + (len(rows) - place) / 5, 1),
            "is_item": 1,
            "is_local": 1,
            "is_saved": int(item.entry.starred_at is not None),
            "title": item.entry.title,
            "url": item.entry.url,
            "item_ids": _joined([entry.id for entry in rows[item.entry.id].reports]),
        }
        for place, item in enumerate(account.items(list(rows)))
    ]


def _seconds(moment: datetime | None) -> int:
    return int(moment.timestamp()) if moment else 0


def _joined(ids: Sequence[int]) -> str:
    return ",".join(map(str, ids))
