"""Controls and cards, which make sense only with their site's scripts and styles."""

import re

from lxml.etree import _Element as Element

from aggregator.feeds.markup.drawings import PREFIX
from aggregator.feeds.markup.tree import classes_of, empty, text_of

_SIDE_NOTES = {"sidenote", "marginnote"}
_COPIES = re.compile(r"\s*copy\b", re.I)
_LONGEST_CONTROLS = 40  # characters: times and a speed
_LONGEST_LABEL = 20

SIGNS = (
    r'button|input [^>]*?type="range|/(?:span|a)><(?:span|a) [^>]*+>[A-Z]'
    r'|span [^>]*?class="[^"]*?(?:side|margin)note'
)


def drop_controls(body: Element) -> None:
    for player in list(body.iter("audio", "video")):
        for beside in list(player.itersiblings())[:3]:
            has_slider = beside.find(".//input[@type='range']") is not None
            is_brief = has_slider and len("".join(text_of(beside).split())) <= _LONGEST_CONTROLS
            if is_brief and next(beside.iter("audio", "video"), None) is None:
                empty(beside)
    for button in list(body.iter("button")):
        # Its words may be a heading that folds, and its picture one that zooms.
        label = text_of(button).strip()
        if _COPIES.match(label) and len(label) <= _LONGEST_LABEL:
            empty(button)
        for icon in button.xpath(f".//img[starts-with(@src, '{PREFIX}')]"):
            empty(icon)


def set_apart(body: Element) -> None:
    """Pieces that a style sheet kept from running into their neighbours."""
    for piece in body.xpath(".//*[self::span or self::a][@class][not(ancestor::pre or ancestor::code)]"):
        if classes_of(piece) & _SIDE_NOTES:
            piece.tag, piece.text = "small", f" [{piece.text or ''}"
            if len(piece):
                piece[-1].tail = f"{piece[-1].tail or ''}]"
            else:
                piece.text += "]"
        elif (before := piece.getprevious()) is not None and before.tag == piece.tag and not before.tail:
            starts_anew = (piece.text or "")[:1].isupper() and (before.text or "")[-1:].islower()
            if starts_anew and not len(before) and classes_of(before) != classes_of(piece):
                before.tail = " "
