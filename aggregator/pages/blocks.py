"""A page as a reader sees it: a run of paragraphs, each with its links and their places."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree
from lxml.html import HtmlElement

from aggregator.pages.markup import parse_html, web_address
from aggregator.values.citations import PlacedLink

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
MAX_ANCHOR_LENGTH = 200

_BLOCK_TAGS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "dd", "details", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_UNSEEN_TAGS = frozenset(
    {"head", "script", "style", "noscript", "template", "svg", "select", "button", "iframe"}
)
# A full stop after a capital or a short capitalised word ("U.S.", "Mr.") is taken for an abbreviation's.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.!?؟।][\"'”’»)]?\s+(?![\sa-z])|[。！？]")


@dataclass
class Block:
    element: HtmlElement
    section: int
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    unlinked_length: int = 0  # characters outside links, without spaces
    anchors: list[tuple[HtmlElement, int]] = field(default_factory=list)  # each with its offset in the text

    @cached_property
    def text(self) -> str:
        return "".join(self.pieces)

    def add(self, text: str, linked: bool) -> None:
        self.pieces.append(text)
        self.length += len(text)
        if not linked:
            self.unlinked_length += len("".join(text.split()))


def read_blocks(tree: HtmlElement) -> list[Block]:
    """The runs of text between block-level tags, in reading order."""
    blocks = [Block(tree, section=0)]
    open_elements = [tree]
    open_links = 0
    walk = etree.iterwalk(tree, events=("start", "end"))
    for event, element in walk:
        starting = event == "start"
        if starting and element.tag in _UNSEEN_TAGS:
            walk.skip_subtree()
            continue
        if element.tag in _BLOCK_TAGS:
            if starting:
                open_elements.append(element)
            else:
                open_elements.pop()
            blocks.append(
                Block(open_elements[-1], blocks[-1].section + (starting and element.tag in HEADINGS))
            )
        block = blocks[-1]
        if element.tag == "a" and element.get("href"):
            open_links += 1 if starting else -1
            if starting:
                block.anchors.append((element, block.length))
        if element is tree and not starting:
            break
        text = (element.text if starting else element.tail) or ""
        block.add(f" {text}" if element.tag == "br" else text, linked=open_links > 0)
    return [block for block in blocks if block.anchors or block.text.strip()]


def place_links(blocks: list[Block], base: str) -> Iterator[tuple[Block, HtmlElement, PlacedLink]]:
    """Every web link, with the block and the element that it stands in."""
    for paragraph, block in enumerate(blocks):
        sentence_starts = [end.end() for end in _SENTENCE_END.finditer(block.text)] if block.anchors else []
        for element, offset in block.anchors:
            if url := web_address(element.get("href", ""), base):
                anchor = " ".join(" ".join(_visible_text(element)).split())[:MAX_ANCHOR_LENGTH]
                sentence = bisect_right(sentence_starts, offset)
                yield block, element, PlacedLink(url, anchor, block.section, paragraph, sentence)


def content_links(content: str, url: str) -> list[PlacedLink]:
    """The links in an item's own HTML, which is all running text."""
    blocks = read_blocks(parse_html(f"<div>{content}</div>"))
    return [link for _, _, link in place_links(blocks, url)]


def _visible_text(anchor: HtmlElement) -> list[str]:
    """A link's words; one that wraps a whole teaser has several blocks of them."""
    return [block.text for block in read_blocks(anchor)] if len(anchor) else [anchor.text or ""]
