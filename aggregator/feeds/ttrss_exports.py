"""Tiny Tiny RSS's articles: XML from its import_export plugin, or JSON from data_migration."""

import json
from contextlib import suppress
from html import escape

from lxml import etree

from aggregator.feeds.characters import fit_for_xml


def articles_in_xml(text: str) -> list[object]:
    # The plugin writes control characters as they are, and at times leaves out the last tag.
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(fit_for_xml(text).encode(), parser)
    found = [] if root is None else root.findall("article")
    return [{field.tag: field.text or "" for field in article} for article in found]


def in_common_form(article: object) -> object:
    """With the names that other readers use. Its own `published` is a flag, not a date."""
    if not isinstance(article, dict):
        return article
    note = (
        f"<blockquote>Your note: {escape(str(article['note']))}</blockquote>" if article.get("note") else ""
    )
    return {
        **{name: article.get(name) for name in ("title", "author", "updated")},
        "url": article.get("link"),
        "content": f"{note}{article.get('content') or ''}",
        "starred": str(article.get("marked")).strip().lower() in ("1", "t", "true"),
        "feed": {"feed_url": article.get("feed_url"), "title": article.get("feed_title")},
        "user_tags": _labels(str(article.get("label_cache"))),
    }


def _labels(cache: str) -> list[object]:
    """Each is cached as its id, its name and two colours."""
    with suppress(ValueError, TypeError, RecursionError):
        return [label[1] for label in json.loads(cache) if isinstance(label, list) and len(label) > 1]
    return []
