"""An article page to its text, canonical address and related links."""

import warnings
from copy import deepcopy
from dataclasses import dataclass

from lxml.html import HtmlElement

from aggregator.citations import PlacedLink
from aggregator.errors import InputError
from aggregator.pages.markup import base_address, canonical_address, headline, parse_page, web_address
from aggregator.pages.related import related_links

# Importing trafilatura sets up its downloader, which we never use.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    canonical_url: str  # empty when the page declares none
    text: str  # empty when the page has no main text
    links: tuple[PlacedLink, ...]


def read_article(body: bytes, url: str, content_type: str = "") -> Article:
    """Raises InputError if the bytes are not a web page, or are past a limit."""
    tree = parse_page(body, content_type)
    text = _extract(deepcopy(tree), output_format="txt")
    return Article(headline(tree), canonical_address(tree, url), text, related_links(tree, url, text))


def main_html(body: bytes, url: str, content_type: str = "") -> str:
    """The article without its frame. It keeps unsafe links: sanitise it before showing it."""
    tree = parse_page(body, content_type)
    base = base_address(tree, url)
    # trafilatura resolves relative links against the site's root, not the page.
    for element in tree.iter("a", "img"):
        for name in ("href", "src", "data-src"):
            if reference := element.get(name):
                element.set(name, web_address(reference, base))
    return _extract(tree, output_format="html")


def _extract(tree: HtmlElement, output_format: str) -> str:
    import trafilatura

    rich = output_format == "html"
    try:
        extracted = trafilatura.extract(
            tree,
            output_format=output_format,
            include_comments=False,
            include_links=rich,
            include_images=rich,
            include_formatting=rich,
        )
    except Exception as error:  # one strange page must not stop the job at every turn
        raise InputError(f"The page's text could not be read ({type(error).__name__}).") from error
    return extracted or ""
