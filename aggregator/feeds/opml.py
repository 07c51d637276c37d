"""Subscription lists: OPML or one address a line in, OPML out.

Real exports hold bare `&` and `<`, and quotes inside quoted names, so outlines are read with
patterns that allow for them; an XML parser refuses such files and an HTML parser cuts the names short.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from xml.sax.saxutils import escape

from aggregator.errors import InputError
from aggregator.feeds.addresses import feed_address
from aggregator.feeds.characters import resolve_references, without_controls
from aggregator.feeds.limits import MAX_FOLDER_DEPTH, MAX_LIST_MEGABYTES, MAX_LISTED_FEEDS, MAX_TITLE_LENGTH
from aggregator.feeds.urls import absolute_url, without_credentials
from aggregator.textfiles import decode_text

# A comment starts outside a tag: `<!--` in a name is part of the name.
_COMMENT = re.compile(r"(?:\A|(?<=>))\s*<!--.*?(?:-->|\Z)", re.S)
_OUTLINE = re.compile(r"<(/?)(?:\w{1,20}:)?outline(?=[\s/>])", re.I)
# A value ends at the quote that the next attribute or the end of the tag follows.
_ATTRIBUTE = re.compile(
    r"""\s*([\w:.-]+)\s*=\s*(?:(["'])(.*?)\2(?=\s*[\w:.-]{1,40}\s*=\s*["']|\s+[\w:.-]{1,40}=|\s*/?\s*>)"""
    r"""|([^\s"'<>]+?)(?=\s|/?>))""",
    re.S,
)
_XML_URL = re.compile(r"""\sxmlurl\s*=\s*["']([^"']+)""", re.I)


@dataclass(frozen=True, slots=True)
class ListedFeed:
    url: str
    title: str = ""
    folder: str = ""  # nested folders are "Outer/Inner"
    site_url: str = ""
    # Miniflux's and FreshRSS's own attributes, by lower-case name. Some are secrets.
    settings: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)


@dataclass(slots=True)
class FeedList:
    feeds: list[ListedFeed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # one for each entry that was merged or skipped


def read_feed_list(data: bytes) -> FeedList:
    """Raises InputError if the file is no list of feeds."""
    if len(data) > MAX_LIST_MEGABYTES * 2**20:
        raise InputError(f"The file is larger than {MAX_LIST_MEGABYTES} MB.")
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise InputError("The file is an archive. Unpack it and import the OPML file inside.")
    text = without_controls(decode_text(data))
    is_opml = bool(re.search(r"<(?:\w{1,20}:)?(?:opml|outline)[\s/>]", text, re.I))
    if not is_opml and re.search(r"<(?:\?xml|!doctype|html|rss|feed)\b", text, re.I):
        raise InputError("The file is a feed or a web page, not OPML or a list of addresses.")
    found = FeedList()
    kept: dict[str, ListedFeed] = {}
    for count, entry in enumerate(_outlines(text, found.notes) if is_opml else _lines(text), 1):
        if count > MAX_LISTED_FEEDS:
            raise InputError(f"The file lists more than {MAX_LISTED_FEEDS:,} entries.")
        url = feed_address(entry.url.replace("&amp;", "&"))  # escaped twice
        if not url:
            found.notes.append(f"Skipped {_named(entry)}: {_fault(entry)}.")
        elif first := kept.get(url):
            first = kept[url] = replace(first, folder=first.folder or entry.folder)
            place = f"in “{first.folder}”" if first.folder else "outside any folder"
            found.notes.append(f"Merged {_named(entry)}: it is listed more than once, and is kept {place}.")
        else:
            kept[url] = replace(entry, url=url, title="" if entry.title == entry.url else entry.title)
    if not kept and not is_opml:
        raise InputError("The file holds no feeds: it is neither OPML nor a list of addresses, one a line.")
    if is_opml and not re.search(r"</(?:\w{1,20}:)?(?:opml|body)\s*>|<body\s*/>", text, re.I):
        found.notes.append("The file is cut off before its end; any feeds after the cut are missing.")
    found.feeds = list(kept.values())
    return found


def write_opml(feeds: Iterable[ListedFeed]) -> str:
    """A feed with settings is written as one that FreshRSS makes from a page."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<opml version="2.0">']
    lines += ["  <head><title>Aggregator subscriptions</title></head>", "  <body>"]
    for folder, members in groupby(sorted(feeds, key=lambda feed: feed.folder), lambda feed: feed.folder):
        outlines = [_feed_outline(feed) for feed in members]
        if folder:
            opening = f"<outline text={_quoted(folder)} title={_quoted(folder)}>"
            outlines = [opening, *(f"  {outline}" for outline in outlines), "</outline>"]
        lines += [f"    {outline}" for outline in outlines]
    return "\n".join([*lines, "  </body>", "</opml>", ""])


def _feed_outline(feed: ListedFeed) -> str:
    url = without_credentials(feed.url)
    name = _quoted(feed.title or url)
    site = f" htmlUrl={_quoted(without_credentials(feed.site_url))}" if feed.site_url else ""
    kind, recipe = "rss", "".join(f" {key}={_quoted(value)}" for key, value in feed.settings.items())
    if recipe:
        kind, recipe = "HTML+XPath", f' xmlns:frss="https://freshrss.org/opml"{recipe}'
    return f'<outline type="{kind}" text={name} title={name} xmlUrl={_quoted(url)}{site}{recipe}/>'


def _quoted(text: str) -> str:
    return '"' + escape(without_controls(text), {'"': "&quot;"}) + '"'


def _named(entry: ListedFeed) -> str:
    url = without_credentials(entry.url)[:200]
    return f"“{entry.title}” ({url})" if entry.title and url else f"“{entry.title or url}”"


def _fault(entry: ListedFeed) -> str:
    return "that is not an http or https address" if entry.url else "it has no feed address"


def _lines(text: str) -> Iterator[ListedFeed]:
    """One feed a line; words beside the address are its title."""
    for line in text.splitlines():
        line = line.strip()
        if not line.strip(',;"\t ') or line.startswith("#"):
            continue
        if found := re.search(r"""\b(?:https?|feed)://[^\s"<>]+""", line[:10_000], re.I):
            beside = f"{line[: found.start()]} {line[found.end() :]}".strip(" \t,;:|\"'<>*•-#")
            title = "" if beside.rstrip(".)").isdigit() else _one_line(beside)
            yield ListedFeed(found[0].rstrip(",;'"), title)
        else:
            yield ListedFeed(line.strip(",;"))


def _outlines(text: str, notes: list[str]) -> Iterator[ListedFeed]:
    pieces = _OUTLINE.split(_COMMENT.sub("", text))
    tags = [
        None if slash else _attributes(rest) for slash, rest in zip(pieces[1::2], pieces[2::2], strict=True)
    ]
    feeds_left_open = sum(not tag[1] for tag in tags if tag) > tags.count(None)
    folders: list[str | None] = []  # None stands for a feed, whose children are its episodes
    for tag in tags:
        if tag is None:
            del folders[-1:]
            continue
        attributes, is_empty = tag
        name = _one_line(attributes.get("text", "")) or _one_line(attributes.get("title", ""))
        kind = attributes.get("type", "").lower()
        url = attributes.get("xmlurl") or (attributes.get("url", "") if kind in ("rss", "atom") else "")
        if url or (
            is_empty and None not in folders and attributes.keys() & {"type", "xmlurl", "htmlurl", "url"}
        ):
            category = _one_line(attributes.get("category", "").partition(",")[0]).strip("/")
            folder = "/".join(filter(None, folders)) or category
            settings = {
                key: value for key, value in attributes.items() if key.startswith(("miniflux:", "frss:"))
            }
            if kind == "xml+xpath":
                settings["frss:xpathofxml"] = "true"
            yield ListedFeed(url, name, folder, absolute_url(attributes.get("htmlurl", "")), settings)
        elif attributes.get("frss:opmlurl"):
            notes.append(
                f"The folder “{name}” came without its link to an OPML file, so it will not follow that list."
            )
        if not is_empty and not (url and feeds_left_open):
            folders.append(None if url else name)
        if len(folders) > MAX_FOLDER_DEPTH:
            raise InputError(f"The file's folders nest more than {MAX_FOLDER_DEPTH} deep.")


def _attributes(tag: str) -> tuple[dict[str, str], bool]:
    """From the text after `<outline`: the attributes by lower-case name, and whether it closes itself."""
    attributes, at = {}, 0
    while found := _ATTRIBUTE.match(tag, at):
        attributes[found[1].lower()] = resolve_references(found[3] or found[4] or "").strip()
        at = found.end()
    rest = tag[at:].lstrip()
    if rest.startswith((">", "/")) and "xmlurl" in attributes:
        return attributes, rest.startswith("/")
    # Markup in a description can hide the attributes after it.
    if address := _XML_URL.search(rest):
        attributes.setdefault("xmlurl", resolve_references(address[1]))
    return attributes, rest.startswith("/") or rest.rstrip().endswith("/>")


def _one_line(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE_LENGTH]
