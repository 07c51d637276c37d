"""Footnotes and tables of contents: links that stay in the article."""

import re
from urllib.parse import unquote
from zlib import crc32

from lxml.etree import _Element as Element

from aggregator.feeds.urls import clean_url, comparable_url

OWN_ID = re.compile(r"place-[0-9a-f]{8}-\d+")


def link_within(body: Element, base_url: str) -> None:
    """Only the ids that the article links to are kept, under names that no page or other article has."""
    targets: dict[str, Element] = {}
    for element in body.xpath(".//*[@id] | .//a[@name]"):
        for name in filter(None, (element.attrib.pop("id", ""), element.get("name"))):
            targets.setdefault(name, element)
    page = comparable_url(base_url.partition("#")[0])
    prefix = f"place-{crc32(page.encode()):08x}"
    ids: dict[Element, str] = {}
    for link in body.iter("a"):
        address, _, name = link.get("href", "").strip().partition("#")
        target = targets.get(name, targets.get(unquote(name)))
        if target is not None and (not address or comparable_url(clean_url(address, base_url)) == page):
            target.set("id", ids.setdefault(target, f"{prefix}-{len(ids) + 1}"))
            if target.tag == "span":  # which is not kept
                target.tag = "bdi"
            link.set("href", f"#{ids[target]}")
