"""Read, starred and tagged."""

from collections import defaultdict

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from aggregator.api.greader import ids
from aggregator.api.greader.formats import microseconds
from aggregator.api.greader.login import API, Account, PlainErrors, ok
from aggregator.api.parameters import SentFields
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.reading.starring import star_by_hand
from aggregator.store.engine.shares import of_users
from aggregator.store.reading import sync
from aggregator.store.reading.read_state import unstar_entries
from aggregator.store.reading.tags import add_tag, remove_tag

router = APIRouter(route_class=PlainErrors)


@router.post(f"{API}/edit-tag")
def edit_tag(account: Account, fields: SentFields) -> Response:
    entry_ids = ids.entry_ids(fields.all("i"))
    added, removed = (set(map(ids.normalised, fields.all(name))) for name in "ar")
    read = ids.READ in added or ids.KEPT_UNREAD in removed
    unread = ids.READ in removed or ids.KEPT_UNREAD in added
    if (read and unread) or ids.STARRED in added & removed:
        raise InputError("A state cannot be both added and removed.")
    with account.database.write(of_users(account.user.id)) as db:
        if read:
            sync.mark_read(db, account.everything, entry_ids, utc_now())
        if unread:
            sync.mark_unread(db, account.everything, entry_ids)
        if ids.STARRED in added:
            star_by_hand(db, account.user.id, entry_ids, utc_now())
        if ids.STARRED in removed:
            unstar_entries(db, account.user.id, entry_ids)
        for change, stream_ids in ((remove_tag, removed), (add_tag, added)):
            for name in filter(None, map(ids.label_name, stream_ids)):
                change(db, account.user.id, entry_ids, name)
    return ok()


@router.post(f"{API}/mark-all-as-read")
def mark_all_as_read(account: Account, fields: SentFields) -> Response:
    if not fields.text("s"):
        raise InputError("Name the stream to mark in s.")
    stream = ids.narrowed(account.everything, fields.text("s"), account)
    account.mark_all_read(stream, fields.end_of("ts"))
    return ok()


@router.get(f"{API}/unread-count")
def unread_count(account: Account) -> Response:
    with account.database.read() as db:
        unread = sync.unread_counts(db, account.everything)
    counts, newest = defaultdict[str, int](int, {ids.READING_LIST: 0}), defaultdict[str, int](int)
    for feed in account.subscriptions():
        count, arrived_at = unread.get(feed.id, (0, None))
        for stream_id in (
            ids.READING_LIST,
            f"{ids.FEED}{feed.id}",
            *([ids.LABEL + feed.folder] if feed.folder else []),
        ):
            counts[stream_id] += count
            newest[stream_id] = max(newest[stream_id], microseconds(arrived_at) if arrived_at else 0)
    listed = [
        {"id": stream_id, "count": count, "newestItemTimestampUsec": str(newest[stream_id])}
        for stream_id, count in counts.items()
    ]
    return JSONResponse({"max": counts[ids.READING_LIST], "unreadcounts": listed})
