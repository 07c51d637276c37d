"""Reading an account through Miniflux's own API. Nothing is changed there."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from datetime import timedelta
from itertools import count

from pydantic import AwareDatetime, BaseModel, ConfigDict

from aggregator.feeds.dates import DateReader
from aggregator.feeds.opml import ListedFeed
from aggregator.feeds.starred_files import exported_item
from aggregator.feeds.urls import absolute_url
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access
from aggregator.library.moving import filters
from aggregator.library.moving.filters import Filters
from aggregator.library.moving.remote import PAGE_SIZE, Api, RemoteFeed, RemoteItem
from aggregator.values.moving import Login

# Without their underscores, these are the names that its OPML has.
_SETTINGS = (
    "scraper_rules rewrite_rules urlrewrite_rules blocklist_rules keeplist_rules block_filter_entry_rules "
    "keep_filter_entry_rules user_agent cookie username password crawler disabled ignore_http_cache "
    "fetch_via_proxy proxy_url no_media_player hide_globally allow_self_signed_certificates "
    "ignore_entry_updates"
)
_KEEP_FILTERS = "miniflux:keepfilterentryrules"
_PAGE_PATH = re.compile(
    r"(?<!/)/(?:v1|settings|keys|feeds|categories|(?:unread|starred|history|search)(?:/entry/\d+)?"
    r"|(?:unread/|starred/)?(?:feed|category)/\d+/[\w/]+)$"
)
_PROXIED = re.compile(
    r"""https?://[^\s"'\\<>]{1,300}?/proxy/[\w-]{43}=/((?:[\w-]{4})*[\w-]{2}[\w=-]{2})""", re.A
)
# Items reach a feed some time after the date that they bear.
_LATENESS = timedelta(days=1)


class _Account(BaseModel):
    username: str
    block_filter_entry_rules: str = ""
    keep_filter_entry_rules: str = ""


class _Category(BaseModel):
    title: str = ""


class _Feed(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: int
    feed_url: str
    title: str = ""
    category: _Category = _Category()
    checked_at: AwareDatetime | None = None
    parsing_error_count: int = 0
    disabled: bool = False


class _Entry(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: int
    status: str
    starred: bool


class _Page(BaseModel):
    total: int
    entries: list[_Entry] | None


class Miniflux:
    def __init__(self, fetcher: Fetcher, login: Login, allow_private: bool) -> None:
        self.address = _PAGE_PATH.sub("", login.address)
        if login.username:
            given, access = "user name and password", Access(login.username, login.password)
        else:
            given, access = "API key", Access(headers={"X-Auth-Token": login.password})
        refusal = f"Miniflux refused that {given}"
        self._api = Api(fetcher, f"{self.address}/v1", allow_private, "Miniflux", refusal, access)
        me = self._api.read(_Account, "/me")
        self.account = me.username
        self.feeds = [_remote_feed(each, me) for each in self._api.read(list[_Feed], "/feeds")]
        self.notes: list[str] = []
        block = filters.miniflux_block_filters(me.block_filter_entry_rules)
        keep = filters.miniflux_keep_filters(me.keep_filter_entry_rules)
        if any(_KEEP_FILTERS in feed.listed.settings for feed in self.feeds):
            keep = filters.switched_off(keep)
        self.filters = Filters(block.rules + keep.rules, block.left_out + keep.left_out)

    def items_of(self, feed: RemoteFeed) -> Iterator[list[RemoteItem]]:
        """By id, since an offset would slip whenever Miniflux stores or removes an item."""
        before = 0
        for number in count():
            page = self._api.read(
                _Page,
                f"/feeds/{feed.id}/entries",
                status=("unread", "read"),
                order="id",
                direction="desc",
                limit=PAGE_SIZE,
                before_entry_id=before,
            )
            if not page.entries:
                return
            lowest = min(entry.id for entry in page.entries)
            if number and lowest >= before:
                raise self._api.endless()
            dates, before = DateReader(), lowest
            yield [
                RemoteItem(str(entry.id), kept, entry.status != "unread", entry.starred)
                for entry in page.entries
                if (kept := exported_item(_without_media_proxy(entry), dates))
            ]
            if len(page.entries) >= page.total:
                return

    def stars_of_other_feeds(self) -> Iterator[list[RemoteItem]]:
        return iter(())  # its stars go when their feed does


def _remote_feed(feed: _Feed, me: _Account) -> RemoteFeed:
    fields = feed.model_dump()
    settings = {
        f"miniflux:{name.replace('_', '')}": str(fields[name])
        for name in _SETTINGS.split()
        if fields.get(name)
    }
    if me.keep_filter_entry_rules:  # they add to a feed's keep filters, and outrank its keep list
        settings.pop("miniflux:keeplistrules", None)
        if _KEEP_FILTERS in settings:
            settings[_KEEP_FILTERS] += f"\n{me.keep_filter_entry_rules}"
    checked_at = None if feed.disabled or feed.parsing_error_count else feed.checked_at
    return RemoteFeed(
        str(feed.id),
        ListedFeed(feed.feed_url, feed.title, feed.category.title, settings=settings),
        checked_at - _LATENESS if checked_at and checked_at.year > 1 else None,
    )


def _without_media_proxy(entry: _Entry) -> object:
    """Pictures and files that lead through Miniflux would break once it is switched off."""

    def original(found: re.Match[str]) -> str:
        address = urlsafe_b64decode(f"{found[1]}==").decode(errors="replace")
        return json.dumps(absolute_url(address) or found[0])[1:-1]

    return json.loads(_PROXIED.sub(original, entry.model_dump_json()))
