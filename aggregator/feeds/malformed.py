"""Read any RSS or Atom with feedparser, which makes sense of broken XML."""

import io
import re
from typing import Any

import feedparser

from aggregator.errors import FeedError
from aggregator.feeds.characters import with_xml_references
from aggregator.feeds.document import RawFeed, RawItem, RawMedia, RawText, is_file_type, is_html_type
from aggregator.feeds.limits import MAX_CATEGORIES, check_item_count

_ITEM_START = re.compile(r"<(?:item|entry)[\s>]", re.I)
_BETWEEN_ITEMS = re.compile(
    r"(?:(?<=</item>)|(?<=</entry>))\s*(?=<(?:item|entry)[\s>])"
    # Or the one before was left open.
    r"|(?<!</item>)(?<!</entry>)(?<!\s)\s*+(?=<(?:item|entry)>\s*<(?:title|link|guid|id|pubDate)\b)"
)
# feedparser takes a picture's caption or title for the item's own, so they are given other names.
_MEDIA_TEXT = re.compile(r"<(/?)media:(description|title)\b[^<>]*?(/?)>")
_DESCRIBED_MEDIA = re.compile(
    r"(<media:content\b[^<>]*)(?<!/)>(?=(?>(?:[^<]++|<(?!/?media:(?:content|description)))*)"
    r"<media:description[^<>]*>(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?<)"
)
# feedparser compares each category with all before it, so it gets no more than are kept.
_CATEGORY_OR_ITEM = re.compile(r"<(?:(item|entry)|category|dc:subject)(?=[\s>/])", re.I)
_KEYWORDS = re.compile(r"<(/?)(?:(?:media|itunes):(?:category|keywords)|tags|keywords)\b")


def read_malformed(markup: str) -> RawFeed:
    check_item_count(len(_ITEM_START.findall(markup)))
    described = _DESCRIBED_MEDIA.sub(_with_description, _with_few_categories(markup))
    renamed = _KEYWORDS.sub(r"<\1unused", _MEDIA_TEXT.sub(r"<\1picture\2\3>", described))
    found = _parse(renamed)
    root, pieces = renamed[:2000].partition(">")[0] + ">", _BETWEEN_ITEMS.split(renamed)
    pieces = [piece for piece in pieces if _ITEM_START.search(piece)]
    if len(found.entries) < len(pieces) and (found.bozo or markup.count("<![CDATA[") > markup.count("]]>")):
        # What one item leaves open swallows the next, so each is read alone.
        documents = [root + piece if _ITEM_START.match(piece) else piece for piece in pieces]
        found["entries"] = [entry for document in documents for entry in _parse(document).entries]
    is_empty = not any(entry.get(name) for entry in found.entries for name in ("title", "links", "summary"))
    if found.bozo and is_empty and _ITEM_START.search(markup):
        raise FeedError("The feed's XML is too broken to read.")
    head, is_atom = found.feed, found.get("version", "").startswith("atom")
    return RawFeed(
        title=_construct(head.get("title_detail"), is_atom),
        link=_page_link(head),
        icon=_text(head, "icon") or _image(head) or _text(head, "logo"),
        built=_text(head, "updated") or ("" if is_atom else _text(head, "published")),
        ttl_minutes=_text(head, "ttl"),
        update_period=_text(head, "sy_updateperiod"),
        update_frequency=_text(head, "sy_updatefrequency"),
        items=[_item(entry, is_atom, _authors(head) if is_atom else []) for entry in found.entries],
    )


def _with_description(media: re.Match[str]) -> str:
    """As an attribute, which is all that feedparser keeps of each."""
    return f'{media[1]} description="{media[2].replace(chr(34), "&quot;")}">'


def _with_few_categories(markup: str) -> str:
    count = 0

    def rename(tag: re.Match[str]) -> str:
        nonlocal count
        count = 0 if tag[1] else count + 1
        return tag[0] if count <= MAX_CATEGORIES else "<unused"

    return _CATEGORY_OR_ITEM.sub(rename, markup)


def _parse(markup: str) -> Any:
    try:
        return feedparser.parse(
            io.BytesIO(with_xml_references(markup).encode()),  # or it reads "R&D" as "R&D;"
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # it has no error type of its own for input it cannot follow
        raise FeedError("The feed's XML is too broken to read.") from error


def _item(entry: Any, is_atom: bool, feed_authors: list[str]) -> RawItem:
    links = entry.get("links", [])
    replies = [link for link in links if link.get("rel") == "replies" and link.get("type") == "text/html"]
    return RawItem(
        title=_construct(entry.get("title_detail"), is_atom),
        link=_text(entry, "feedburner_origlink") or _page_link(entry),
        guid=_text(entry, "id"),
        guid_is_link=bool(entry.get("guidislink")),
        authors=_authors(entry),
        feed_authors=_authors(entry.get("source", {})) or feed_authors,
        categories=[_text(each, "label") or _text(each, "term") for each in entry.get("tags", [])],
        source="" if is_atom else _text(entry.get("source", {}), "title"),
        published=_text(entry, "published"),
        updated=_text(entry, "updated"),
        comments=_text(entry, "comments") or (_text(replies[0], "href") if replies else ""),
        bodies=[
            _construct(body, is_atom) for body in (*entry.get("content", []), entry.get("summary_detail"))
        ],
        caption=_text(entry, "picturedescription"),
        media_title=_text(entry, "picturetitle"),
        enclosures=[
            RawMedia(_text(link, "href"), _text(link, "type"), _text(link, "length"))
            for link in links
            if link.get("rel") == "enclosure"
        ],
        media=[
            RawMedia(
                *(_text(each, name) for name in ("url", "type", "filesize", "medium", "width", "description"))
            )
            for each in entry.get("media_content", [])
        ],
        thumbnail=next((_text(each, "url") for each in entry.get("media_thumbnail", [])), "")
        or _image(entry),
        chapters=[
            (_text(each, "start"), _text(each, "title"))
            for each in _element(entry, "psc_chapters").get("chapters", [])
        ],
        chapters_url=_text(_element(entry, "podcast_chapters"), "url"),
    )


def _text(fields: dict[str, Any], name: str) -> str:
    value = dict.get(fields, name)  # past feedparser's aliases, which answer `updated` with `published`
    return value.strip() if isinstance(value, str) else ""


def _authors(fields: dict[str, Any]) -> list[str]:
    return [_text(each, "name") or _text(each, "email") for each in fields.get("authors", [])]


def _element(fields: dict[str, Any], name: str) -> dict[str, Any]:
    found = fields.get(name)
    return found if isinstance(found, dict) else {}


def _image(fields: dict[str, Any]) -> str:
    return _text(_element(fields, "image"), "href")


def _page_link(fields: dict[str, Any]) -> str:
    alternates = [link for link in fields.get("links", []) if link.get("rel") == "alternate"]
    alternates.sort(key=lambda link: "html" not in link.get("type", ""))
    return next((link["href"] for link in alternates if link.get("href")), "")


def _construct(detail: dict[str, Any] | None, is_atom: bool) -> RawText:
    if not isinstance(detail, dict) or is_file_type(_text(detail, "type")):
        return RawText()
    # It writes <br/> as two tags, and HTML breaks at each.
    value = _text(detail, "value").replace("</br>", "")
    return RawText(value, not is_atom or is_html_type(_text(detail, "type")), _text(detail, "base"))
