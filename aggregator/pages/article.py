"""An article page to its text, canonical address and related links."""

import re
import warnings
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lxml.html import HtmlElement, tostring

from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.pages.blocks import read_blocks
from aggregator.pages.markup import base_address, canonical_address, headline, parse_page, web_address
from aggregator.pages.original_markup import original_markup
from aggregator.pages.prose import article_prose, rejoined
from aggregator.pages.related import related_links
from aggregator.pages.selection import drop_matching, kept_parts
from aggregator.values.citations import PlacedLink
from aggregator.values.selectors import NO_SELECTORS, Selectors

if TYPE_CHECKING:
    import trafilatura
else:  # it is large, and slow to import
    trafilatura = lazy("trafilatura")

# Importing trafilatura sets up its downloader, which we never use.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")

# The reader shows the title itself.
_OPENING_HEADLINE = re.compile(r"(?<=<body>)\s*<h1>.*?</h1>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    canonical_url: str  # empty when the page declares none
    text: str  # empty when the page has no main text
    links: tuple[PlacedLink, ...]


@dataclass(frozen=True, slots=True)
class MainHtml:
    html: str
    base_url: str  # of its relative addresses
    is_selected: bool = False  # by a selector of what to keep


def read_article(body: bytes, url: str, content_type: str = "") -> Article:
    """Raises InputError if the bytes are not a web page, or are past a limit."""
    tree = parse_page(body, content_type)
    text, _ = _main_text(tree)
    return Article(headline(tree), canonical_address(tree, url), text, related_links(tree, url, text))


def main_html(body: bytes, url: str, content_type: str = "", selectors: Selectors = NO_SELECTORS) -> MainHtml:
    """The article without its frame. It keeps scripts and unsafe links: sanitise it before showing it."""
    tree = parse_page(body, content_type)
    base = base_address(tree, url)
    drop_matching(tree, selectors.drop)
    if (kept := kept_parts(tree, selectors.keep)) is not None:
        return MainHtml(tostring(kept, encoding="unicode"), base, is_selected=True)
    text, source = _main_text(tree)
    if (original := original_markup(tree, text)) is not None:
        for heading in original.xpath("(.//h1 | .//p[normalize-space()])[1][self::h1]"):
            heading.drop_tree()
        return MainHtml(tostring(original, encoding="unicode"), base)
    # trafilatura resolves relative links against the site's root, not the page.
    for element in source.iter("a", "img"):
        for name in ("href", "src", "data-src"):
            if reference := element.get(name):
                element.set(name, web_address(reference, base))
    return MainHtml(_OPENING_HEADLINE.sub("", _extract(source, output_format="html")), base)


def _main_text(tree: HtmlElement) -> tuple[str, HtmlElement]:
    """The text and the tree that gave it. trafilatura may stop at the first piece of a cut-up article."""
    text = _extract(tree, output_format="txt")
    prose = article_prose(read_blocks(tree), text)
    if sum(block.unlinked_length for block in prose) > len(text):
        whole = rejoined(prose)
        if len(longer := _extract(whole, output_format="txt")) > len(text):
            return longer, whole
    return text, tree


def _extract(tree: HtmlElement, output_format: str) -> str:
    rich = output_format == "html"
    try:
        extracted = trafilatura.extract(
            deepcopy(tree),
            output_format=output_format,
            include_comments=False,
            include_links=rich,
            include_images=rich,
            include_formatting=rich,
        )
    except Exception as error:  # one strange page must not stop the job at every turn
        raise InputError(f"The page's text could not be read ({type(error).__name__}).") from error
    return extracted or ""
