"""Reading an account through the Google Reader API of FreshRSS and others. Nothing is changed there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict

from aggregator.errors import BusyError, FetchError, InputError, LastingFetchError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.dates import DateReader
from aggregator.feeds.opml import ListedFeed, read_feed_list
from aggregator.feeds.starred_files import exported_item
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access
from aggregator.library.moving.filters import Filters
from aggregator.library.moving.remote import PAGE_SIZE, Api, RemoteFeed, RemoteItem
from aggregator.values.moving import Login, ReaderKind

_API = "/reader/api/0"
_FRESHRSS_PATH = re.compile(r"(?:/i|/api|/api/greader\.php)?$")
_TOKEN = re.compile(r"^Auth=([!-~]+)\s*$", re.M)
# FreshRSS writes these in their wide forms, for clients that would take them for markup.
_WIDE = str.maketrans("＆＜＞", "&<>")
_WIDE_AS_HTML = str.maketrans({"＆": "&amp;", "＜": "&lt;", "＞": "&gt;"})


class _Category(BaseModel):
    id: str = ""
    label: str | None = None

    @property
    def name(self) -> str:
        return self.label or self.id.partition("/label/")[2]


class _Subscription(BaseModel):
    id: str
    url: str | None = None
    title: str | None = None
    categories: list[_Category] = []


class _Subscriptions(BaseModel):
    subscriptions: list[_Subscription]


class _Item(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str
    title: str | None = None
    categories: list[str] = []
    origin: dict[str, object] = {}

    def is_in(self, state: str) -> bool:
        return any(each.endswith(f"/state/com.google/{state}") for each in self.categories)


class _Page(BaseModel):
    items: list[_Item]
    continuation: str | int | None = None


class GoogleReader:
    def __init__(self, fetcher: Fetcher, login: Login, allow_private: bool) -> None:
        if not login.username:
            raise InputError("Give your user name in the other reader.")
        self._is_freshrss = login.kind is ReaderKind.FRESHRSS
        self.address = base = login.address
        called, refusal = "a Google Reader API", "The reader refused that user name and password"
        if self._is_freshrss:
            self.address = _FRESHRSS_PATH.sub("", login.address, count=1)
            base, called = f"{self.address}/api/greader.php", "FreshRSS"
            refusal = "FreshRSS refused that user name and API password, which you set in its Profile page"
        self._api = Api(fetcher, base, allow_private, called, refusal, Access())
        self._sign_in(login)
        self.account, self.filters = login.username, Filters()
        self.notes: list[str] = []
        listed = self._api.read(_Subscriptions, f"{_API}/subscription/list", output="json").subscriptions
        exported = self._exported_feeds() if self._is_freshrss else {}
        self.feeds = [self._remote_feed(each, exported) for each in listed]
        hidden = exported.keys() - {feed_address(feed.listed.url) for feed in self.feeds}
        self._hidden = [RemoteFeed(f"feed/{url}", exported[url]) for url in sorted(hidden)]
        self.feeds += self._hidden
        folders = [category.name for each in listed for category in each.categories]
        self._folders = {" ".join(name.split()) for name in folders} | {f.folder for f in exported.values()}

    def items_of(self, feed: RemoteFeed) -> Iterator[list[RemoteItem]]:
        try:
            yield from map(
                self._remote_items, self._pages(f"feed/{quote(feed.id.removeprefix('feed/'), safe='')}")
            )
        except LastingFetchError:
            # Only its address can name a hidden feed, and Apache refuses a path with escaped slashes.
            if feed not in self._hidden:
                raise
            self.notes.append(f"“{feed.listed.title}” is hidden in FreshRSS, which gave only its stars.")

    def stars_of_other_feeds(self) -> Iterator[list[RemoteItem]]:
        followed = {feed.id for feed in self.feeds}
        for page in self._pages("user/-/state/com.google/starred"):
            others = [item for item in page if str(item.origin.get("streamId")) not in followed]
            yield [item._replace(is_starred=True) for item in self._remote_items(others)]

    def _sign_in(self, login: Login) -> None:
        try:
            answer = self._api.ask(
                "/accounts/ClientLogin", {"Email": login.username, "Passwd": login.password}
            )
        except BusyError as error:
            hint = " FreshRSS says so until “Allow API access” is on, under Authentication."
            raise BusyError(f"{error}{hint if self._is_freshrss else ''}") from None
        if not (token := _TOKEN.search(answer.decode(errors="replace"))):
            raise self._api.nonsense()
        self._api.access = Access(headers={"Authorization": f"GoogleLogin auth={token[1]}"})
        self._api.refusal = "The reader took the password, but then refused a request"

    def _exported_feeds(self) -> dict[str, ListedFeed]:
        """Only its OPML has the feeds' settings."""
        try:
            return {
                feed.url: feed for feed in read_feed_list(self._api.ask(f"{_API}/subscription/export")).feeds
            }
        except (FetchError, InputError) as error:
            self.notes.append(
                f"The feeds came without their filters and other settings. FreshRSS gave no OPML: {error}"
            )
            return {}

    def _remote_feed(self, feed: _Subscription, exported: dict[str, ListedFeed]) -> RemoteFeed:
        url, title = feed.url or feed.id.removeprefix("feed/"), feed.title or ""
        folders = [category.name for category in feed.categories]
        if len(folders) > 1:
            self.notes.append(f"“{title}” was in several folders, and is kept in “{folders[0]}”.")
        listed = ListedFeed(url, title.translate(_WIDE) if self._is_freshrss else title, "".join(folders[:1]))
        return RemoteFeed(feed.id, exported.get(feed_address(url), listed))

    def _pages(self, stream: str) -> Iterator[list[_Item]]:
        place: dict[str, object] = {}
        passed = set()
        while True:
            page = self._api.read(
                _Page, f"{_API}/stream/contents/{stream}", output="json", n=PAGE_SIZE, **place
            )
            yield page.items
            if not (page.items and page.continuation):
                return
            if page.continuation in passed:
                raise self._api.endless()
            passed.add(page.continuation)
            place = {"c": page.continuation}

    def _remote_items(self, page: list[_Item]) -> list[RemoteItem]:
        found, dates = [], DateReader()
        for item in page:
            fields = item.model_dump()
            if self._is_freshrss:
                fields["title"] = (item.title or "").translate(_WIDE_AS_HTML)
            if kept := exported_item(fields, dates):
                # A folder and a label are written alike.
                kept = replace(kept, tags=tuple(tag for tag in kept.tags if tag not in self._folders))
                found.append(RemoteItem(item.id, kept, item.is_in("read"), item.is_in("starred")))
        return found
