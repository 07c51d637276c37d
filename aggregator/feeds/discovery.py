"""The feeds that a web page points to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from email.utils import collapse_rfc2231_value

from lxml import etree

from aggregator.feeds.characters import without_controls
from aggregator.feeds.urls import absolute_url, join
from aggregator.textfiles import decode_text

_FEED_TYPE = re.compile(r"(?:application|text)/(?:x[.-])?(?:rss|atom|rdf|feed)\+(?:xml|json)")
_VAGUE_TYPES = ("application/xml", "text/xml", "application/json")
_FEED_WORD = re.compile(r"\b(?:rss|atom|feed)\b", re.I)
_FEED_PATH = re.compile(r"(?:[/.](?:rss|atom)|/feed|/(?:rss|atom|feed|index)\.(?:xml|json))/?$", re.I)
_COMMENTS = re.compile(r"/comments/(?:feed|default)\b|\bfeed=comments-")
_HEADER_LINK = re.compile(r'<([^<>]*)>((?:[^,"]|"[^"]*")*)')  # RFC 8288
_USUAL_PATHS = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json")
_MAX_FOUND = 50
_MAX_GUESSES = 16


@dataclass(frozen=True, slots=True)
class FeedLink:
    url: str
    title: str = ""


def advertised_feeds(body: bytes, url: str, content_type: str = "", link_header: str = "") -> list[FeedLink]:
    """The feeds named in `<link>` elements and the Link header. Comments count only if there is no other."""
    page, base = _page(body, url, content_type)
    found: dict[str, FeedLink] = {}
    in_page = [dict(each.items()) for each in page.iter("link")]
    for link in (*in_page, *_header_links(link_header, url)):
        kind, rel = (
            link.get("type", "").partition(";")[0].strip().lower(),
            link.get("rel", "").lower().split(),
        )
        href, title = absolute_url(link.get("href", ""), base), without_controls(link.get("title", ""))
        says_feed = _FEED_TYPE.fullmatch(kind) or (
            kind in _VAGUE_TYPES and _FEED_WORD.search(f"{title} {href}")
        )
        if href and ("feed" in rel or (says_feed and ("alternate" in rel or not rel))):
            found.setdefault(href, FeedLink(href, " ".join(title.split())[:200]))
    feeds = list(found.values())[:_MAX_FOUND]
    return [feed for feed in feeds if not _COMMENTS.search(feed.url)] or feeds


def guessed_feeds(body: bytes, url: str, content_type: str = "") -> list[str]:
    """For a page that advertises none: its links that look like feeds, then the usual places."""
    page, base = _page(body, url, content_type)
    links = (absolute_url(anchor.get("href", ""), base) for anchor in page.iter("a"))
    linked = list(dict.fromkeys(link for link in links if _FEED_PATH.search(link.partition("?")[0])))[:4]
    folder = url.partition("?")[0].rstrip("/") + "/"
    usual = [join(place, path) for place in (folder, join(url, "/")) for path in _USUAL_PATHS]
    return list(dict.fromkeys(linked + usual))[:_MAX_GUESSES]


def _header_links(header: str, url: str) -> Iterator[dict[str, str]]:
    for target, parameters in _HEADER_LINK.findall(header):
        field = Message()
        field["link"] = parameters
        given = {name: collapse_rfc2231_value(value) for name, value in field.get_params([], "link")}
        yield given | {"href": absolute_url(target, url)}


def _page(body: bytes, url: str, content_type: str) -> tuple[etree._Element, str]:
    text = without_controls(decode_text(body, content_type))
    page = etree.fromstring(f"<html>{text}".encode(), etree.HTMLParser(encoding="utf-8"))
    base = next((each.get("href", "") for each in page.iter("base")), "")
    return page, absolute_url(base, url) or url
