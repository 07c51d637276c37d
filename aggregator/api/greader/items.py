"""Reading streams and items."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from aggregator.api.greader import ids
from aggregator.api.greader.formats import atom_feed, json_item
from aggregator.api.greader.labels import shows_tags
from aggregator.api.greader.login import API, Account, PlainErrors
from aggregator.api.parameters import Fields, SentFields
from aggregator.api.sync import SyncAccount
from aggregator.clock import utc_now

DEFAULT_PAGE = 20
MAX_IDS_A_PAGE = 100_000
MAX_ITEMS_A_PAGE = 1000
MAX_ITEMS_BY_ID = 10_000  # RSS Guard asks for 9,999
_ITEMS_IN_MEMORY = 250
NEWSFLASH_BASE = "/api/newsflash"

router = APIRouter(route_class=PlainErrors)


@router.api_route(f"{API}/stream/items/ids", methods=["GET", "POST"])
def item_ids(account: Account, fields: SentFields) -> Response:
    found, continuation = _page(account, fields.text("s"), fields, MAX_IDS_A_PAGE)
    return JSONResponse({"itemRefs": [{"id": str(each)} for each in found], **continuation})


@router.api_route(f"{API}/stream/items/contents", methods=["GET", "POST"])
def items_by_id(request: Request, account: Account, fields: SentFields) -> Response:
    wanted = sorted(set(ids.entry_ids(fields.all("i"))), reverse=fields.text("r") != "o")
    if len(wanted) > MAX_ITEMS_BY_ID:
        raise HTTPException(413, f"Ask for at most {MAX_ITEMS_BY_ID} items at once.")
    return _envelope(request, account, ids.READING_LIST, wanted, {})


@router.api_route(f"{API}/stream/contents", methods=["GET", "POST"])
@router.api_route(API + "/stream/contents/{stream:path}", methods=["GET", "POST"])
def stream_contents(request: Request, account: Account, fields: SentFields) -> Response:
    stream_id = ids.normalised(request.path_params.get("stream") or fields.text("s"))
    found, continuation = _page(account, stream_id, fields, MAX_ITEMS_A_PAGE)
    return _envelope(request, account, stream_id, found, continuation)


@router.get("/reader/atom/{stream:path}")
def stream_as_atom(stream: str, account: Account, fields: SentFields) -> Response:
    """newsboat reads each feed this way."""
    found, _ = _page(account, stream, fields, MAX_ITEMS_A_PAGE)
    document = atom_feed(stream, _title(account, stream), account.items(found), utc_now())
    return Response(document, media_type="application/atom+xml")


def _page(
    account: SyncAccount, stream_id: str, fields: Fields, most: int
) -> tuple[list[int], dict[str, str]]:
    """The ids, and the continuation if there is more. Reeder needs that to be a string."""
    account.wait_for_grouping()
    if not fields.text("c") and any(
        ids.is_briefing(each, account) for each in (stream_id, *fields.all("it"))
    ):
        account.briefing.renew()
    stream = replace(
        account.everything, arrived_from=fields.start_of("ot"), arrived_before=fields.end_of("nt")
    )
    for kept in (stream_id, *fields.all("it")):
        stream = ids.narrowed(stream, kept, account)
    for excluded in fields.all("xt"):
        stream = ids.narrowed(stream, excluded, account, keep=False)
    oldest_first = fields.text("r") == "o"
    if last := fields.number("c"):
        stream = replace(stream, above_id=last) if oldest_first else replace(stream, below_id=last)
    size = min(fields.number("n") or DEFAULT_PAGE, most)
    found = account.ids(stream, size + 1, oldest_first)
    return found[:size], {"continuation": str(found[size - 1])} if len(found) > size else {}


def _envelope(
    request: Request,
    account: SyncAccount,
    stream_id: str,
    wanted: Sequence[int],
    continuation: dict[str, str],
) -> Response:
    folders = {each.id: each.folder for each in account.subscriptions()}
    is_newsflash = _is_newsflash(request)
    briefed = dict.fromkeys(
        account.briefing.rows if wanted and shows_tags(request) else (), account.briefing.label
    )
    head = {
        "id": stream_id,
        "title": _title(account, stream_id),
        "author": account.user.name,
        "direction": "ltr",
        **({} if is_newsflash else {"self": [{"href": str(request.url.replace(query=""))}]}),
        "updated": int(utc_now().timestamp()),
        **continuation,
    }

    def parts() -> Iterator[str]:
        yield _json(head).removesuffix("}") + ',"items":['
        comma = ""
        for start in range(0, len(wanted), _ITEMS_IN_MEMORY):
            if items := account.items(wanted[start : start + _ITEMS_IN_MEMORY]):
                listed = (
                    json_item(item, [folders.get(item.feed_id), briefed.get(item.entry.id)], is_newsflash)
                    for item in items
                )
                yield comma + ",".join(map(_json, listed))
                comma = ","
        yield "]}"

    return StreamingResponse(parts(), media_type="application/json")


def _is_newsflash(request: Request) -> bool:
    """It cannot decode `self` as a list, nor `content` beside `summary`.

    It has an address of its own, since some versions send a browser's User-Agent, or none.
    """
    says_so = "newsflash" in request.headers.get("user-agent", "").lower()
    return says_so or f"{NEWSFLASH_BASE}{API}/" in request.scope["path"]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _title(account: SyncAccount, stream_id: str) -> str:
    if stream_id.startswith(ids.FEED):
        return next((each.title for each in ids.feeds_of(stream_id, account.subscriptions())), "")
    return ids.label_name(stream_id) or "Reading list"
