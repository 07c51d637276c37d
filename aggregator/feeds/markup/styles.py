"""Styles that change what a text says, turned into plain markup."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from aggregator.feeds.markup.tree import classes_of, empty, style_of, text_of, wrap_contents

_UNSEEN = "sr-only|screen-?reader-(?:text|only)|visually-?hidden|off-?screen|element-invisible"
_UNSEEN_CLASS = re.compile(f"(?:u-)?(?:{_UNSEEN})")
_LIST_TYPES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
_SPAN_STYLES = (
    ("font-weight", re.compile("bold|[6-9]00"), "b"),
    ("font-style", re.compile("italic"), "i"),
    ("vertical-align", re.compile("super"), "sup"),
    ("vertical-align", re.compile("sub"), "sub"),
)
_BLOCKS = {"p", "div", "ul", "ol", "li", "blockquote", "table", "tbody", "tr", "td", "pre", "h2", "h3"}
_ZERO = re.compile(r"0[a-z%]*")
_FAR_OFF = re.compile(r"-\d{4}")
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)")
_INDENT = re.compile(r"(?m:^) +(?=\S)|  +")
_SHORTEST_ARTICLE = 500

SIGNS = (
    r'\w++(?: [^\s=]++="[^"]*+")*? (?:hidden="'
    rf'|class="[^"]*?(?:{_UNSEEN}|line-through|strikethrough)'
    r'|style="[^"]*?(?i:none|hidden|opacity|font-size: *0[^.]|white-space|list-style|bold|[6-9]00 *[;"]'
    r"|left: *-|clip:|rgba\(0, 0, 0, 0\)|italic|super|sub|block|line-through))"
)


def drop_hidden(body: Element) -> None:
    # Some pages hide the whole article until their script has run.
    whole = max(_SHORTEST_ARTICLE, 0.9 * len(text_of(body)))
    for element in body.xpath(".//*[@hidden or @style or @class][not(self::img)]"):
        # One with an id is a note that pops up.
        is_unwanted = _is_hidden(element) and not element.xpath("descendant-or-self::*[@id]")
        if is_unwanted and len(text_of(element)) < whole:
            empty(element)


def apply_styles(body: Element) -> None:
    for element in body.xpath(".//*[@style or @class][not(ancestor-or-self::math or self::img)]"):
        style = style_of(element.get("style", ""))
        decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        is_struck = "line-through" in decoration or classes_of(element) & {"line-through", "strikethrough"}
        if is_struck and element.tag not in ("s", "del", "strike"):
            for each in list(element.iter("td", "th", "li")) or [element]:
                wrap_contents(each, "s")
        if element.tag == "mark" and style.get("background-color") == "rgba(0, 0, 0, 0)":
            element.tag = "bdi" if element.get("id") else "span"  # how WordPress colours a word
        if element.tag == "ol":
            for word in f"{style.get('list-style-type')} {style.get('list-style')}".split():
                if word in _LIST_TYPES:
                    element.set("type", _LIST_TYPES[word])
        if next(element.iterancestors("pre"), None) is not None or element.tag == "pre":
            continue
        spacing = style.get("white-space", "")
        if spacing.startswith(("pre", "break-spaces")):
            _keep_lines(element, with_spaces=spacing != "pre-line")
        if element.tag == "span":
            for name, value, tag in _SPAN_STYLES:
                if value.match(style.get(name, "")):
                    wrap_contents(element, tag)
            if style.get("display") == "block":
                element.tag = "div"


def _is_hidden(element: Element) -> bool:
    style = style_of(element.get("style", ""))
    is_flat = any(_ZERO.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
    # A child may set its own size, and whole sections fade in.
    is_faint = not len(element) and any(_ZERO.fullmatch(style.get(n, "")) for n in ("font-size", "opacity"))
    return (
        element.get("hidden", "until-found") != "until-found"
        or style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        # Padding is how a player's frame keeps its shape.
        or (
            is_flat
            and style.get("overflow") == "hidden"
            and not style.keys() & {"padding-bottom", "padding-top"}
        )
        or is_faint
        or bool(_FAR_OFF.match(style.get("left", "")) or _CLIPPED_AWAY.match(style.get("clip", "")))
        or any(map(_UNSEEN_CLASS.fullmatch, classes_of(element)))
    )


def _keep_lines(passage: Element, with_spaces: bool) -> None:
    def split(text: str | None, beside: list[Element]) -> tuple[str | None, list[Element]]:
        if not text or (text.isspace() and any(each.tag in _BLOCKS for each in beside)):
            return text, []
        if with_spaces and ("\n" in text or "  " in text):
            text = _INDENT.sub(lambda found: "\xa0" * len(found[0]), text.replace("\t", "    "))
        first, *lines = text.split("\n")
        breaks = [etree.Element("br") for _ in lines]
        for each, line in zip(breaks, lines, strict=True):
            each.tail = line
        return first, breaks

    for element in passage.xpath(
        "descendant-or-self::*[not(ancestor-or-self::pre or ancestor-or-self::math)]"
    ):
        children = list(element)
        element.text, parts = split(element.text, children[:1])
        for at, child in enumerate(children):
            child.tail, breaks = split(child.tail, children[at : at + 2])
            parts += [child, *breaks]
        if len(parts) > len(children):
            element.extend(parts)
