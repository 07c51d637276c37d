"""Which paragraphs of a page are the article, and which elements hold them."""

import re
from collections import Counter
from copy import deepcopy

from lxml.html import HtmlElement, builder

from aggregator.pages.blocks import Block

PROSE_LENGTH = 50  # unlinked characters that make a block a paragraph of prose
_BODY_SHARE = 0.8  # of the article's prose, that its element must hold


def article_prose(blocks: list[Block], main_text: str) -> list[Block]:
    """The paragraphs that the main text was taken from, and any others in the same style."""
    letters = letters_of(main_text)
    paragraphs = [block for block in blocks if block.unlinked_length >= PROSE_LENGTH]
    taken = {block.element for block in paragraphs if letters_of(block.text)[:PROSE_LENGTH] in letters}
    # The main text can stop short where adverts cut an article into pieces.
    styles = {style for style, count in Counter(map(_style, taken)).items() if style and count > 1}
    return [block for block in paragraphs if block.element in taken or _style(block.element) in styles]


def _style(element: HtmlElement) -> str:
    parent = element.getparent()
    outer, own = "" if parent is None else parent.get("class", ""), element.get("class", "")
    return f"{outer} > {element.tag!s} {own}" if outer or own else ""


def element_holding(prose: list[Block], tree: HtmlElement) -> HtmlElement:
    """The smallest element around most of the prose."""
    held: Counter[HtmlElement] = Counter()
    for block in prose:
        for element in (block.element, *block.element.iterancestors()):
            held[element] += block.unlinked_length
    enough = [element for element in held if held[element] >= _BODY_SHARE * held[tree] and element.tag != "p"]
    return max(enough, key=lambda element: sum(1 for _ in element.iterancestors()), default=tree)


def classes_holding(prose: list[Block]) -> set[str]:
    """The classes whose elements hold most of the prose between them."""
    held: Counter[str] = Counter()
    for block in prose:
        for name in {element.get("class", "") for element in (block.element, *block.element.iterancestors())}:
            held[name] += block.unlinked_length
    half = sum(block.unlinked_length for block in prose) / 2
    return {name for name, length in held.items() if name and length > half}


def rejoined(prose: list[Block]) -> HtmlElement:
    """A page with the pieces of an article run together, headings and pictures included."""
    pieces = dict.fromkeys(block.element.getparent() for block in prose)
    article = builder.E.article()
    for piece in pieces:
        if piece is not None and not any(outer in pieces for outer in piece.iterancestors()):
            article.extend(map(deepcopy, piece))
    page: HtmlElement = builder.HTML(builder.BODY(article))
    return page


def letters_of(text: str) -> str:
    return re.sub(r"\W+", "", text)
