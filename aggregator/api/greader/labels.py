"""Folders and tags, both of which the protocol calls labels. Of two with one name, the folder is meant."""

from threading import Lock

from cachetools import TTLCache
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from aggregator.api.greader import ids
from aggregator.api.greader.login import API, Account, PlainErrors, ok
from aggregator.api.parameters import SentFields
from aggregator.api.sync import SyncAccount
from aggregator.clock import utc_now
from aggregator.errors import InputError, NotFoundError
from aggregator.library.editing import rename_folder
from aggregator.reading import tagging
from aggregator.store.reading.tags import list_tags

# Apps empty a folder before they delete it, by when it has gone. A tag of its name must not go instead.
_recent_folders: TTLCache[tuple[int, str], bool] = TTLCache(maxsize=10_000, ttl=600)
_lock = Lock()

router = APIRouter(route_class=PlainErrors)


def label(name: str, kind: str) -> dict[str, str]:
    return {"id": ids.LABEL + name, "label": name, "type": kind}


def note_folder(account: SyncAccount, name: str | None) -> None:
    if name:
        with _lock:
            _recent_folders[account.user.id, name] = True


def shows_tags(request: Request) -> bool:
    """NetNewsWire would show each tag as an empty folder, which invites deleting it."""
    return "NetNewsWire" not in request.headers.get("user-agent", "")


@router.get(f"{API}/tag/list")
def tag_list(request: Request, account: Account) -> Response:
    folders = dict.fromkeys(feed.folder for feed in account.subscriptions() if feed.folder)
    labels = [label(name, "folder") for name in folders]
    if shows_tags(request):
        # A sync starts here, and some apps learn of a label's items only from the items themselves.
        account.briefing.renew()
        labels.append(label(account.briefing.label, "tag"))
        with account.database.read() as db:
            labels += [label(tag.name, "tag") for tag in list_tags(db, account.user.id)]
    return JSONResponse({"tags": [{"id": ids.STARRED}, *labels]})


@router.post(f"{API}/rename-tag")
def rename_label(account: Account, fields: SentFields) -> Response:
    name = ids.label_name(fields.text("dest")).strip()
    if not name:
        raise InputError("dest should be a label.")
    if not _rename(account, ids.label_name(fields.text("s")), name):
        raise NotFoundError("You have no such folder or tag.")
    return ok()


@router.post(f"{API}/disable-tag")
def delete_labels(account: Account, fields: SentFields) -> Response:
    for stream_id in fields.all("s"):
        _rename(account, ids.label_name(stream_id), "")
    return ok()


def _rename(account: SyncAccount, old: str, new: str) -> bool:
    """An empty name deletes it. Returns whether there was one."""
    if folder_id := next((feed.folder_id for feed in account.subscriptions() if feed.folder == old), None):
        note_folder(account, old)
        with account.database.write() as db:
            rename_folder(db, account.user.id, folder_id, new, utc_now())
        return True
    with _lock:
        was_folder = (account.user.id, old) in _recent_folders
    # In exactly the spelling that apps are given, so that a folder "News" never stands for a tag "news".
    if was_folder or account.find_tag(old) != old:
        return False
    with account.database.write() as db:
        if new:
            tagging.rename_tag(db, account.user.id, old, new)
        else:
            tagging.delete_tag(db, account.user.id, old)
    return True
