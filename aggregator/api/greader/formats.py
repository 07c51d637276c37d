"""Items in the protocol's JSON and Atom. Apps fail on a null, so what is absent is empty."""

import re
from collections.abc import Iterable
from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from aggregator.api.greader import ids
from aggregator.api.sync import SyncItem
from aggregator.clock import iso_time

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def microseconds(moment: datetime) -> int:
    return int(moment.timestamp()) * 10**6 + moment.microsecond


def json_item(item: SyncItem, labels: Iterable[str | None], is_newsflash: bool) -> dict[str, object]:
    """`labels` are those that it has besides its tags."""
    entry = item.entry
    text = {"direction": "ltr", "content": item.html}
    return {
        "id": ids.long_id(entry.id),
        "title": entry.title,
        "author": entry.author,
        "published": int(entry.published_at.timestamp()),
        "updated": int(item.updated_at.timestamp()),
        "crawlTimeMsec": str(microseconds(entry.arrived_at) // 1000),
        "timestampUsec": str(microseconds(entry.arrived_at)),
        "canonical": [{"href": entry.url}],
        "alternate": [{"href": entry.url, "type": "text/html"}],
        "summary": text,
        **({} if is_newsflash else {"content": text}),
        "categories": [
            ids.READING_LIST,
            *(ids.LABEL + name for name in dict.fromkeys([*labels, *item.tags]) if name),
            *([] if item.unread else [ids.READ]),
            *([ids.STARRED] if entry.starred_at else []),
        ],
        "origin": {
            "streamId": f"{ids.FEED}{item.feed_id}",
            "title": entry.source,
            "htmlUrl": entry.site_url,
        },
        # FreshRSS's apps read `href`, and Miniflux's `url`.
        "enclosure": [
            {"href": each.url, "url": each.url, "type": each.type, "length": each.length}
            for each in entry.enclosures
        ],
    }


def atom_feed(stream_id: str, title: str, items: Iterable[SyncItem], now: datetime) -> str:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, id=f"tag:google.com,2005:reader/{stream_id}", title=title, updated=iso_time(now))
    for item in items:
        entry, element = item.entry, SubElement(feed, "entry")
        _add(element, id=ids.long_id(entry.id), title=entry.title)
        _add(element, published=iso_time(entry.published_at), updated=iso_time(item.updated_at))
        _add(SubElement(element, "author"), name=entry.author or entry.source)
        SubElement(element, "link", rel="alternate", type="text/html", href=entry.url)
        for each in entry.enclosures:
            SubElement(
                element, "link", rel="enclosure", href=each.url, type=each.type, length=str(each.length)
            )
        # With no label for unread, newsboat would keep its own state.
        for label in ("fresh" if item.unread else "read", *(["starred"] if entry.starred_at else [])):
            term = f"user/-/state/com.google/{label}"
            SubElement(element, "category", scheme="http://www.google.com/reader/", term=term, label=label)
        SubElement(element, "content", type="html").text = item.html
    return _NOT_XML.sub("", tostring(feed, encoding="unicode"))


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = text
