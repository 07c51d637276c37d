"""Feeds."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from aggregator.api.dependencies import AppSettings
from aggregator.api.greader import ids
from aggregator.api.greader.labels import label, note_folder
from aggregator.api.greader.login import API, Account, PlainErrors, ok
from aggregator.api.parameters import SentFields
from aggregator.api.sync import SyncAccount
from aggregator.clock import utc_now
from aggregator.errors import FeedError, FetchError, InputError, NotFoundError
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.library.subscribe import Choice, add_feed, export_feeds, import_feeds
from aggregator.settings import Settings
from aggregator.store.feeds.subscriptions import Subscription, get_subscription
from aggregator.store.reading.sync_icons import icon_urls

router = APIRouter(route_class=PlainErrors)


@router.get(f"{API}/subscription/list")
def subscription_list(account: Account) -> Response:
    with account.database.read() as db:
        icons = icon_urls(db, account.user.id)
    listed = [
        {
            "id": f"{ids.FEED}{feed.id}",
            "title": feed.title,
            "url": feed.url,
            "htmlUrl": feed.site_url,
            "iconUrl": icons.get(feed.id, ""),
            "categories": [label(feed.folder, "folder")] if feed.folder else [],
        }
        for feed in account.subscriptions()
    ]
    return JSONResponse({"subscriptions": listed})


@router.post(f"{API}/subscription/quickadd")
def quick_add(account: Account, fields: SentFields, settings: AppSettings) -> Response:
    address = fields.text("quickadd").removeprefix(ids.FEED)
    try:
        feed = _follow(account, settings, address)
    except (FeedError, FetchError, InputError) as error:
        return JSONResponse({"numResults": 0, "query": address, "error": str(error)})
    return JSONResponse(
        {"numResults": 1, "query": feed.url, "streamId": f"{ids.FEED}{feed.id}", "streamName": feed.title}
    )


@router.post(f"{API}/subscription/edit")
def edit_subscriptions(account: Account, fields: SentFields, settings: AppSettings) -> Response:
    action, titles, followed = fields.text("ac"), fields.all("t"), account.subscriptions()
    if action not in ("subscribe", "unsubscribe", "edit"):
        raise InputError("ac should be subscribe, unsubscribe or edit.")
    for place, stream_id in enumerate(fields.all("s")):
        if stream_id.startswith(ids.FEED) and (known := ids.feeds_of(stream_id, followed)):
            feed = known[0]
        elif action == "subscribe":
            feed = _follow(account, settings, stream_id.removeprefix(ids.FEED))
        else:
            raise NotFoundError("You follow no such feed.")
        note_folder(account, feed.folder)
        leaves_folder = any(ids.label_name(each) == feed.folder for each in fields.all("r"))
        folder = ids.label_name(fields.text("a")) or ("" if leaves_folder else None)
        title = " ".join(titles[place].split()) if place < len(titles) else None
        with account.database.write() as db:
            if action == "unsubscribe":
                unsubscribe(db, account.user.id, feed.id)
            else:
                change_subscription(db, account.user.id, feed.id, utc_now(), title=title, folder=folder)
    return ok()


@router.get(f"{API}/subscription/export")
def export_subscriptions(account: Account) -> Response:
    with account.database.read() as db:
        return Response(export_feeds(db, account.user.id), media_type="application/xml")


@router.post(f"{API}/subscription/import")
def import_subscriptions(account: Account, fields: SentFields) -> Response:
    import_feeds(account.database, account.user, fields.body, utc_now())
    return ok()


def _follow(account: SyncAccount, settings: Settings, address: str) -> Subscription:
    """An app cannot offer a choice among a site's feeds, so it gets the first."""
    added = add_feed(account.database, settings, account.user, address, utc_now(), pick=1)
    if isinstance(added, Choice):
        raise FeedError("That address is not a feed.")
    with account.database.read() as db:
        return get_subscription(db, account.user.id, added.subscription_id)
