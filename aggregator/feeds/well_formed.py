"""Read well-formed RSS and Atom with lxml, many times quicker than feedparser does."""

import re
from collections import defaultdict
from functools import lru_cache
from html import escape

from lxml import etree
from lxml.etree import _Element as Element

from aggregator.errors import FeedError
from aggregator.feeds.document import RawFeed, RawItem, RawMedia, RawText, is_file_type, is_html_type
from aggregator.feeds.limits import MAX_XML_DEPTH, check_item_count
from aggregator.feeds.urls import join

_PREFIXES = {
    "www.w3.org/2005/atom": "",
    "purl.org/atom/ns#": "",
    "purl.org/rss/1.0": "",
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/rss/1.0/modules/syndication": "sy:",
    "purl.org/dc/elements/1.1": "dc:",
    "purl.org/dc/terms": "dcterms:",
    "search.yahoo.com/mrss": "media:",
    "www.itunes.com/dtds/podcast-1.0.dtd": "itunes:",
    "podlove.org/simple-chapters": "psc:",
    "podcastindex.org/namespace/1.0": "podcast:",
    "rssnamespace.org/feedburner/ext/1.0": "feedburner:",
}
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_ARTICLES = ("content:encoded", "content", "body", "xhtml:body")
_SUMMARIES = ("description", "summary", "dc:description", "itunes:summary")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")


class _Children:
    """An element's children by their usual prefixed name, in lower case."""

    def __init__(self, parent: Element) -> None:
        self.named: defaultdict[str, list[Element]] = defaultdict(list)
        self._add(parent)

    def _add(self, parent: Element) -> None:
        for child in parent:
            name = _usual_name(str(child.tag), child.prefix)
            self.named[name].append(child)
            if name in ("media:group", "media:content"):
                self._add(child)

    def all(self, *names: str) -> list[Element]:
        found: list[Element] = []
        for name in names:
            found += self.named.get(name, ())
        return found

    def text(self, *names: str) -> str:
        for name in names:
            for child in self.named.get(name, ()):
                if text := _text(child):
                    return text
        return ""

    def attribute(self, name: str, attribute: str) -> str:
        return self.named[name][0].get(attribute, "") if name in self.named else ""


def read_well_formed(markup: str) -> RawFeed | None:
    """None if the document needs a more forgiving reader."""
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(markup.encode(), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise FeedError(f"The feed's elements nest more than {MAX_XML_DEPTH} deep.") from None
        if re.search("entity (?:amplification|nesting|reference loop)", error.msg):
            raise FeedError("The feed's entities expand too far.") from None
        return None
    if 'mode="base64"' in markup or markup.count("<![CDATA[") > markup.count("]]>"):
        return None  # a section left open runs to the end of the next, and is still well-formed
    is_atom = _name(root) == "feed"
    top = _Children(root)
    channels = [_Children(channel) for channel in top.all("channel")]
    wrappers = [_Children(each) for parent in (*channels, top) for each in parent.all("items", "entries")]
    entries = [entry for parent in (*channels, top, *wrappers) for entry in parent.all("item", "entry")]
    check_item_count(len(entries))
    if not entries and re.search(r"<(?:item|entry)[\s>]", markup):
        return None  # they are somewhere unusual
    if any(next(entry.iterchildren(str(entry.tag)), None) is not None for entry in entries):
        return None  # one was closed only after the next
    head = channels[0] if channels else top
    logo = next((_Children(image).text("url") for image in head.all("image") or top.all("image")), "")
    feed_authors = _authors(head) if is_atom else []
    return RawFeed(
        title=_title(head, is_atom),
        link=_page_link(head),
        icon=head.text("icon") or logo or head.attribute("itunes:image", "href") or head.text("logo"),
        built=head.text("lastbuilddate", "updated", "dc:date", "modified", "pubdate"),
        ttl_minutes=head.text("ttl"),
        update_period=head.text("sy:updateperiod"),
        update_frequency=head.text("sy:updatefrequency"),
        items=[_item(entry, is_atom, feed_authors) for entry in entries],
    )


def _item(entry: Element, is_atom: bool, feed_authors: list[str]) -> RawItem:
    fields = _Children(entry)
    links = fields.all("link")
    bodies = fields.all(*_ARTICLES, *_SUMMARIES)
    replies = [link for link in links if link.get("rel") == "replies" and link.get("type") in _PAGE_TYPES]
    sources = fields.all("source") if is_atom else []
    return RawItem(
        title=_title(fields, is_atom),
        link=fields.text("feedburner:origlink") or _page_link(fields) or fields.attribute("content", "src"),
        guid=fields.text("guid", "id") or entry.get(_RDF_ABOUT, ""),
        guid_is_link=fields.attribute("guid", "isPermaLink").lower() != "false",
        authors=_authors(fields),
        feed_authors=[name for each in sources for name in _authors(_Children(each))] or feed_authors,
        categories=[
            each.get("label") or each.get("term") or _text(each)
            for each in fields.all("category", "dc:subject")
        ],
        source="" if is_atom else fields.text("source"),
        published=fields.text("pubdate", "published", "issued", "dcterms:issued"),
        updated=fields.text("dc:date", "updated", "modified", "dcterms:modified"),
        comments=fields.text("comments") or (_href(replies[0]) if replies else ""),
        bodies=[_construct(body, is_atom) for body in bodies],
        caption=fields.text("media:description"),
        media_title=fields.text("media:title"),
        enclosures=[
            RawMedia(_href(each), each.get("type", ""), each.get("length", ""))
            for each in fields.all("enclosure") + [link for link in links if link.get("rel") == "enclosure"]
        ],
        media=[_media(each) for each in fields.all("media:content")],
        thumbnail=fields.attribute("media:thumbnail", "url") or fields.attribute("itunes:image", "href"),
        chapters=[
            (each.get("start", ""), each.get("title", ""))
            for listed in fields.all("psc:chapters")
            for each in listed
        ],
        chapters_url=fields.attribute("podcast:chapters", "url"),
    )


def _name(element: Element) -> str:
    return _usual_name(str(element.tag), element.prefix)


@lru_cache(maxsize=1024)
def _usual_name(tag: str, prefix: str | None) -> str:
    namespace, _, local = tag.lower().rpartition("}")
    usual = _PREFIXES.get(namespace.partition("://")[2].rstrip("/"), f"{prefix.lower()}:" if prefix else "")
    return usual + local


def _local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _text(element: Element) -> str:
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    # A no-break space at the end may be the second half of a misread "à".
    return text.lstrip().rstrip(" \t\r\n")


def _href(element: Element) -> str:
    address = element.get("href") or element.get("url") or _text(element)
    return join(element.base or "", address) if address else ""


def _page_link(fields: _Children) -> str:
    alternates = [link for link in fields.all("link") if link.get("rel", "alternate") == "alternate"]
    alternates.sort(key=lambda link: link.get("type", "text/html") not in _PAGE_TYPES)
    return next(filter(None, map(_href, alternates)), "")


def _media(element: Element) -> RawMedia:
    url, kind, size, medium, width = (
        element.get(n, "") for n in ("url", "type", "fileSize", "medium", "width")
    )
    description = _Children(element).text("media:description") if len(element) else ""
    return RawMedia(url, kind, size, medium, width, description)


def _authors(fields: _Children) -> list[str]:
    return [_person(each) for each in fields.all("dc:creator", "dc:author", "author", "itunes:author")]


def _person(author: Element) -> str:
    return _Children(author).text("name", "email") if len(author) else _text(author)


def _title(fields: _Children, is_atom: bool) -> RawText:
    for element in fields.all("title", "dc:title", "itunes:title"):
        if (title := _construct(element, is_atom)).value:
            return title
    return RawText()


def _construct(element: Element, is_atom: bool) -> RawText:
    base = element.base or ""
    kind = element.get("type", "text" if is_atom and ":" not in _name(element) else "html").lower()
    if not len(element) and _is_base64(element, kind):
        return RawText(_text(element), "html" in kind, base, base64_type=kind)
    if not len(element) and "xhtml" not in kind:
        return RawText(_text(element), not is_atom or is_html_type(kind), base)
    if len(element) == 1 and _local_name(element[0]) == "div" and is_atom:
        element = element[0]  # Atom's wrapper, not part of the content
    return RawText(_inner_html(element, "xhtml" in kind).strip(), True, element.base or "")


def _is_base64(element: Element, kind: str) -> bool:
    """Atom 0.3 says so; in Atom 1.0 it follows from a media type that is neither text nor XML."""
    return is_file_type(kind) or "base64" in (element.get("mode"), element.get("encoding"))


def _inner_html(element: Element, escaped: bool) -> str:
    """XML's own serialisation will not do: HTML reads `<a/>` as left open, and knows no prefixes.

    Outside XHTML, text beside the child elements is HTML already, and is not `escaped` again.
    """
    parts = [escape(element.text or "", quote=False) if escaped else element.text or ""]
    for child in element:
        name = _local_name(child)
        attributes = "".join(f' {key}="{escape(value)}"' for key, value in child.items() if "{" not in key)
        parts.append(f"<{name}{attributes}>{_inner_html(child, True)}{'' if name == 'br' else f'</{name}>'}")
        parts.append(escape(child.tail or "", quote=False) if escaped else child.tail or "")
    return "".join(parts)
