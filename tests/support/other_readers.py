"""Miniflux and FreshRSS on loopback, answering as their source code does."""

import json
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import quoteattr

from aggregator.values.moving import Login, ReaderKind
from tests.support.http import Server

NAME, PASSWORD, API_KEY = "jo", "sésame & co", "key-0123456789"
STATE = "user/-/state/com.google"


@dataclass
class Feed:
    id: int
    url: str
    title: str
    folder: str = "News"
    settings: dict = field(default_factory=dict)  # Miniflux's fields, or FreshRSS's attributes
    listed: bool = True


@dataclass
class Item:
    id: int
    feed: Feed
    title: str
    url: str
    published: datetime
    read: bool = True
    starred: bool = False
    labels: tuple = ()
    content: str = "<p>In full.</p>"


class _Everything(dict):
    """Routes that are added by path come first, so that a test can break one."""

    def __init__(self, behaviour):
        self.behaviour = behaviour

    def get(self, path):
        return super().get(path) or super().get(path.partition("?")[0]) or self.behaviour


class OtherReader(Server):
    """`breaks_after` is how many more pages of items it gives before it answers 502."""

    def __init__(self):
        super().__init__()
        self.feeds, self.items, self.breaks_after = [], [], None
        self.routes = _Everything(self._answer)

    def login(self, **changes):
        return Login(
            **{"kind": self.kind, "address": self.base, "username": NAME, "password": PASSWORD} | changes
        )

    def feed(self, url, title, **fields):
        self.feeds.append(Feed(len(self.feeds) + 1, url, title, **fields))
        return self.feeds[-1]

    def item(self, feed, title, published, **fields):
        number = len(self.items) + 1
        fields.setdefault("url", f"{feed.url}/{number}")
        self.items.append(Item(number, feed, title, published=published, **fields))
        return self.items[-1]

    def _answer(self, exchange):
        address = urlsplit(exchange.path)
        query = {name: values[-1] for name, values in parse_qs(address.query).items()}
        if self.breaks_after is not None and ("/entries" in address.path or "/stream/" in address.path):
            self.breaks_after -= 1
            if self.breaks_after < 0:
                return exchange.send(502, b"Bad Gateway")
        status, body = self.answer(unquote(address.path), query, exchange)
        return exchange.send(status, (body if isinstance(body, str) else json.dumps(body)).encode())


class Miniflux(OtherReader):
    kind = ReaderKind.MINIFLUX

    def __init__(self):
        super().__init__()
        self.account = {
            "id": 1,
            "username": NAME,
            "block_filter_entry_rules": "",
            "keep_filter_entry_rules": "",
        }

    def answer(self, path, query, exchange):
        basic = "Basic " + b64encode(f"{NAME}:{PASSWORD}".encode()).decode()
        if exchange.headers["X-Auth-Token"] != API_KEY and exchange.headers["Authorization"] != basic:
            return 401, {"error_message": "access unauthorized"}
        match path.split("/")[1:]:
            case ["v1", "me"]:
                return 200, self.account
            case ["v1", "feeds"]:
                return 200, [self._feed(feed) for feed in self.feeds]
            case ["v1", "feeds", feed_id, "entries"]:
                return self._entries(int(feed_id), query)
        return 404, {"error_message": "resource not found"}

    def _entries(self, feed_id, query):
        limit, before = int(query.get("limit", 100)), int(query.get("before_entry_id", 0))
        if limit > 1000:
            return 400, {"error_message": "limit is too large"}
        found = [each for each in self.items if each.feed.id == feed_id and not 0 < before <= each.id]
        by = (lambda each: each.id) if query.get("order") == "id" else (lambda each: each.published)
        found.sort(key=by, reverse=query.get("direction") == "desc")
        return 200, {"total": len(found), "entries": [self._entry(each) for each in found[:limit]]}

    def _feed(self, feed):
        return {
            "id": feed.id,
            "feed_url": feed.url,
            "title": feed.title,
            "category": {"id": 1, "title": feed.folder},
            "checked_at": "0001-01-01T00:00:00Z",
            "parsing_error_count": 0,
            "crawler": False,
            "blocklist_rules": "",
            "icon": None,
        } | feed.settings

    def _entry(self, item):
        return {
            "id": item.id,
            "feed_id": item.feed.id,
            "status": "read" if item.read else "unread",
            "title": item.title,
            "url": item.url,
            "comments_url": "",
            "published_at": item.published.isoformat(),
            "content": item.content,
            "author": "",
            "starred": item.starred,
            "enclosures": None,
            "feed": self._feed(item.feed),
            "tags": ["the publisher's"],
        }


class FreshRss(OtherReader):
    kind = ReaderKind.FRESHRSS
    token = f"{NAME}/0123456789abcdef"

    def answer(self, path, query, exchange):
        if not path.startswith("/api/greader.php/"):
            return 404, "Not Found"
        path = path.removeprefix("/api/greader.php/")
        if path == "accounts/ClientLogin":
            if parse_qs(self.requests[-1].body.decode()) != {"Email": [NAME], "Passwd": [PASSWORD]}:
                return 401, "Unauthorized!"
            return 200, f"SID={self.token}\nLSID=null\nAuth={self.token}\n"
        if exchange.headers["Authorization"] != f"GoogleLogin auth={self.token}":
            return 401, "Unauthorized!"
        match path.removeprefix("reader/api/0/").split("/", 3):
            case ["subscription", "list"] if query.get("output") == "json":
                return 200, {"subscriptions": [self._feed(feed) for feed in self.feeds if feed.listed]}
            case ["subscription", "export"]:
                return 200, f"<opml><body>{''.join(map(self._outline, self.feeds))}</body></opml>"
            case ["stream", "contents", "feed", named]:
                return 200, self._page(
                    [i for i in self.items if named in (str(i.feed.id), i.feed.url)], query
                )
            case ["stream", "contents", "user", "-/state/com.google/starred"]:
                return 200, self._page([each for each in self.items if each.starred], query)
        return 400, "Bad Request!"

    def _page(self, items, query):
        """The last page is empty when the one before it is full."""
        count, after = int(query.get("n", 20)), int(query.get("c", 0))
        page = [each for each in reversed(items) if not after or each.id < after][:count]
        more = {"continuation": str(page[-1].id)} if len(page) >= count else {}
        return {"id": f"{STATE}/reading-list", "items": [self._item(each) for each in page]} | more

    def _outline(self, feed):
        attributes = {"text": feed.title, "type": "rss", "xmlUrl": feed.url} | feed.settings
        written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
        return f"<outline text={quoteattr(feed.folder)}><outline {written}/></outline>"

    def _feed(self, feed):
        folder = {"id": f"user/-/label/{feed.folder}", "label": feed.folder}
        return {"id": f"feed/{feed.id}", "title": _wide(feed.title), "url": feed.url, "categories": [folder]}

    def _item(self, item):
        states = ["reading-list"] + ["read"] * item.read + ["starred"] * item.starred
        labels = [f"user/-/label/{name}" for name in (item.feed.folder, *item.labels)]
        return {
            "id": f"tag:google.com,2005:reader/item/{item.id:016x}",
            "published": int(item.published.timestamp()),
            "title": _wide(item.title),
            "canonical": [{"href": item.url}],
            "alternate": [{"href": item.url}],
            "summary": {"content": item.content},
            "categories": [*(f"{STATE}/{state}" for state in states), *labels, "the publisher's"],
            "origin": {"streamId": f"feed/{item.feed.id}", "title": _wide(item.feed.title)},
        }


def _wide(text):
    return text.translate(str.maketrans("&<>", "＆＜＞"))
