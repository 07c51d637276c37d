"""The parts of a page that a reader has named with CSS selectors."""

import re
from copy import deepcopy

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from lxml.html import HtmlElement, builder

from aggregator.errors import InputError
from aggregator.values.selectors import Selectors

MAX_LENGTH = 500
# Each step may compare every element of a page with every other, and those within `:has` multiply.
_MOST_STEPS = 40
_COSTLY_HAS = re.compile(r":has\((?!\s*>?\s*[^\s~+>()]+\s*\))", re.I)


def check_selectors(selectors: Selectors) -> None:
    for selector in filter(None, selectors):
        _matching(builder.HTML(), selector)


def drop_matching(page: HtmlElement, selector: str) -> None:
    for element in _matching(page, selector):
        if element.tag not in ("html", "body"):
            element.drop_tree()


def kept_parts(page: HtmlElement, selector: str) -> HtmlElement | None:
    """In the page's order, each once. None if nothing matches."""
    found = _matching(page, selector)
    among = set(found)
    parts = [deepcopy(each) for each in found if among.isdisjoint(each.iterancestors())]
    for part in parts:
        part.tail = None
    return builder.DIV(*map(builder.DIV, parts)) if parts else None


def _matching(page: HtmlElement, selector: str) -> list[HtmlElement]:
    if not selector:
        return []
    if len(selector) > MAX_LENGTH:
        raise InputError(f"A selector can have up to {MAX_LENGTH} characters.")
    try:
        path = HTMLTranslator().css_to_xpath(selector)
        if path.count("::") > _MOST_STEPS or _COSTLY_HAS.search(selector):
            raise InputError(f"“{selector}” has too many steps. Name the part by its class or id.")
        return list(page.xpath(path))
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise InputError(f"“{selector}” is not a CSS selector that can be used here: {error}.") from error
