"""Atom (RFC 4287) and JSON Feed 1.1."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID
from xml.etree.ElementTree import Element, SubElement, tostring

from aggregator.api.story_feeds.contents import Post
from aggregator.clock import iso_time
from aggregator.signing import Signer
from aggregator.store.outputs.output_feeds import OutputFeed

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ANY_FILE = "application/octet-stream"


@dataclass(frozen=True, slots=True)
class Publication:
    feed: OutputFeed
    posts: Sequence[Post]
    site_url: str
    signer: Signer

    def atom(self) -> bytes:
        root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
        _add(root, "id", self._urn("feed", self.feed.id))
        _add(root, "title", self.feed.title)
        _add(root, "updated", iso_time(self.feed.changed_at))
        _add(root, "generator", "Aggregator")
        _add(root, "link", rel="self", type="application/atom+xml", href=self._own_url("atom"))
        _add(root, "link", rel="alternate", href=f"{self.site_url}/")
        for post in self.posts:
            entry = _add(root, "entry")
            _add(entry, "id", self._urn("story", post.key))
            _add(entry, "title", post.title)
            _add(entry, "link", rel="alternate", href=self._link(post))
            for file in post.enclosures:
                _add(entry, "link", rel="enclosure", href=file.url, type=file.type or _ANY_FILE)
            _add(_add(entry, "author"), "name", _byline(post))
            _add(entry, "published", iso_time(post.published_at))
            _add(entry, "updated", iso_time(post.updated_at))
            _add(entry, "content", post.html, type="html")
        text = _NOT_IN_XML.sub("", tostring(root, encoding="unicode"))
        return f'<?xml version="1.0" encoding="utf-8"?>\n{text}'.encode()

    def json_feed(self) -> bytes:
        document = {
            "version": "https://jsonfeed.org/version/1.1",
            "title": self.feed.title,
            "home_page_url": f"{self.site_url}/",
            "feed_url": self._own_url("json"),
            "items": list(map(self._json_item, self.posts)),
        }
        return json.dumps(document).encode()

    def _json_item(self, post: Post) -> dict[str, object]:
        files = [{"url": file.url, "mime_type": file.type or _ANY_FILE} for file in post.enclosures]
        return {
            "id": self._urn("story", post.key),
            "url": self._link(post),
            "title": post.title,
            "summary": post.summary,
            "content_html": post.html,
            "date_published": iso_time(post.published_at),
            "date_modified": iso_time(post.updated_at),
            "authors": [{"name": _byline(post)}],
        } | ({"attachments": files} if files else {})

    def _urn(self, kind: str, key: int) -> str:
        """Unique to this installation, and the same at whatever address it is served."""
        return UUID(self.signer.sign(f"{kind} id", str(key)), version=4).urn

    def _own_url(self, suffix: str) -> str:
        return f"{self.site_url}/out/{self.feed.token}.{suffix}"

    def _link(self, post: Post) -> str:
        return post.url or f"{self.site_url}/stories/{post.key}"


def _byline(post: Post) -> str:
    """Other readers show the author, and would otherwise not say whose report this is."""
    return f"{post.author}, {post.source}" if post.author and post.author != post.source else post.source


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element
