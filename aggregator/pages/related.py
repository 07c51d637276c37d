"""The links of an article that say what it is about. docs/how-it-works/links.md has the rules."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from aggregator.pages import regions
from aggregator.pages.blocks import Block, place_links, read_blocks
from aggregator.pages.markup import base_address, canonical_address, headline, is_home_page
from aggregator.pages.prose import PROSE_LENGTH, article_prose, classes_holding, element_holding
from aggregator.pages.wording import stems
from aggregator.values.citations import PlacedLink

MAX_RELATED_LINKS = 100

_HEADLINE_LENGTH = 20
_SERVICE_PATH = re.compile(
    r"/(search|login|sign-?(in|up)|register|subscri\w+|newsletters?|share|sharer|intent|privacy[\w-]*"
    r"|terms[\w-]*|contact(-us)?|donate)(/|\.|$)|\.(jpe?g|png|gif|webp|svg)$",
    re.IGNORECASE,
)
# On another site, such a page is one that the writer chose to cite.
_INDEX_PATH = re.compile(
    r"/(tags?|topics?|category|authors?|people|profile|staff|about[\w-]*)(/|\.|$)", re.IGNORECASE
)
# Before or after a headline, a page's title often names the section and the site.
_TITLE_SEPARATOR = re.compile(r" (?:[-–—|»·]|::) ")
_HANDLE = re.compile(r"[@#]\w+")


def related_links(tree: HtmlElement, url: str, main_text: str) -> tuple[PlacedLink, ...]:
    """Each related address once, at the first place where it has words."""
    blocks = read_blocks(tree)
    layout = _Layout(tree, blocks, main_text)
    own = {_place(address) for address in (url, canonical_address(tree, url)) if address}
    found: dict[str, PlacedLink] = {}
    for block, element, link in place_links(blocks, base_address(tree, url)):
        if link.url not in found and _could_be_related(link, own) and layout.relates(block, element, link):
            found[link.url] = link
            if len(found) == MAX_RELATED_LINKS:
                break
    return tuple(found.values())


class _Layout:
    """Where a page's article is, and what surrounds it."""

    def __init__(self, tree: HtmlElement, blocks: list[Block], main_text: str) -> None:
        self._is_furniture = cache(regions.is_furniture)
        self._is_related_box = cache(regions.is_related_box)
        self._is_margin = cache(regions.is_margin)
        prose = article_prose(blocks, main_text)
        self._prose = {block.element for block in prose}
        self._body = element_holding(prose, tree)
        # If not, the element also holds the lists of other stories around the article.
        inside = {self._body, *self._body.iterdescendants()}
        shown = sum(len("".join(block.text.split())) for block in blocks if block.element in inside)
        self._is_mostly_prose = sum(block.unlinked_length for block in prose) >= shown / 2
        # Whatever a wrapper of the whole article is called ("has-sidebar", "tag-politics") says nothing.
        self._wrappers = {self._body, *self._body.iterancestors()}
        self._article_classes = classes_holding(prose)
        self._headline_words = stems(max(_TITLE_SEPARATOR.split(headline(tree)), key=len))
        repeated = Counter(word for block in prose for word in stems(block.text))
        # Words of four letters are mostly grammar.
        self._subject_words = self._headline_words | {
            word for word, count in repeated.items() if count > 1 and len(word) != 4
        }

    def relates(self, block: Block, element: HtmlElement, link: PlacedLink) -> bool:
        path = [element, *element.iterancestors()]
        boxes = [
            box for box in path if box not in self._wrappers and box.get("class") not in self._article_classes
        ]
        if any(map(self._is_furniture, boxes)) or regions.is_appeal(block.text):
            return False
        in_body = bool(self._prose) and self._body in path
        in_sentence = block.unlinked_length >= PROSE_LENGTH / 4
        if block.element in self._prose or (in_body and in_sentence):
            return True
        if is_home_page(link.url) or len(link.anchor) < _HEADLINE_LENGTH:
            return in_body and regions.introduces_related(block.text)
        words = stems(f"{link.anchor} {_slug(link.url)}")
        if any(map(self._is_related_box, boxes)):
            return bool(words & self._subject_words)
        if any(map(self._is_margin, boxes)):
            return False
        if in_body and self._is_mostly_prose:
            return bool(words & self._subject_words)
        return len(stems(link.anchor) & self._headline_words) >= 2


def _slug(url: str) -> str:
    """The part of a path that names the article, and not its section."""
    return max(unquote(urlsplit(url).path).split("/"), key=len)


def _could_be_related(link: PlacedLink, own: set[str]) -> bool:
    if not link.anchor or _HANDLE.fullmatch(link.anchor) or _place(link.url) in own:
        return False
    parts = urlsplit(link.url)
    # "Us on Example" leads to a profile there: example.com/name.
    if link.anchor.casefold() in parts.netloc.split(".") and re.fullmatch(r"/[\w.@]+/?", parts.path):
        return False
    if _INDEX_PATH.search(parts.path) and any(_site(place) == _site(parts.netloc) for place in own):
        return False
    # A sharing link, whoever runs the service, carries the page's own address.
    query = unquote(parts.query)
    return not _SERVICE_PATH.search(parts.path) and not any(place in query for place in own)


def _site(place: str) -> str:
    """The name that a publisher's hosts share: "example" in news.example.co.uk."""
    *labels, _ = re.split(r"[/?]", place)[0].removeprefix("www.").split(".")
    return next((label for label in reversed(labels) if len(label) > 3), "".join(labels[-1:]))


def _place(url: str) -> str:
    """An address without its scheme, and without its query unless that alone names the page."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    names_page = bool(re.search(r"\w-\w|\d", path))
    return f"{parts.netloc}{path}" + (f"?{parts.query}" if parts.query and not names_page else "")
