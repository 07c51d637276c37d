"""Footnotes and tables of contents: links that stay in the article."""

import re
from urllib.parse import unquote
from zlib import crc32

from lxml.etree import _Element as Element

from aggregator.feeds.markup.tree import empty, text_of, wrap_contents
from aggregator.feeds.urls import clean_url, comparable_url

OWN_ID = re.compile(r"place-[0-9a-f]{8}-\d+")
_PERMALINK_MARKS = {"", "#", "¶", "§", "🔗", "\u200b"}


def link_within(body: Element, base_url: str) -> None:
    """Only the ids that the article links to are kept, under names that no page or other article has."""
    targets: dict[str, Element] = {}
    for element in body.xpath(".//*[@id] | .//a[@name]"):
        for name in filter(None, (element.attrib.pop("id", ""), element.get("name"))):
            targets.setdefault(name, element)
            targets.setdefault(name.removeprefix("user-content-"), element)  # GitHub's script adds it
    page = comparable_url(base_url.partition("#")[0])
    prefix = f"place-{crc32(page.encode()):08x}"
    ids: dict[Element, str] = {}
    for link in list(body.iter("a")):
        address, _, name = link.get("href", "").strip().partition("#")
        target = targets.get(name, targets.get(unquote(name)))
        if target is None or (address and comparable_url(clean_url(address, base_url)) != page):
            continue
        if _is_permalink(link, target):
            empty(link)
            continue
        target.set("id", ids.setdefault(target, f"{prefix}-{len(ids) + 1}"))
        if target.tag in ("span", "gone"):  # which are not kept
            target.tag = "bdi"
        link.set("href", f"#{ids[target]}")
        if _is_unraised_note_mark(link):
            wrap_contents(link, "sup")


def _is_permalink(link: Element, target: Element) -> bool:
    """A mark beside a heading or a line of code that leads only to where it stands."""
    is_at_target = link.getparent() is target and not link.xpath("descendant-or-self::*[@id]")
    return is_at_target and text_of(link).strip() in _PERMALINK_MARKS


def _is_unraised_note_mark(link: Element) -> bool:
    """Or “in 2020” with note 1 would read “in 20201”."""
    is_number = not len(link) and (link.text or "").isdecimal()
    return is_number and "note" in link.get("class", "") and not link.xpath("ancestor::sup")
