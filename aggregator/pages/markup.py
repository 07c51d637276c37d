"""A page's bytes as an element tree, and the addresses that it declares."""

import re
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml import etree, html
from lxml.html import HtmlElement

from aggregator.errors import InputError
from aggregator.textfiles import decode_text

MAX_PAGE_MEGABYTES = 5
MAX_PAGE_BYTES = MAX_PAGE_MEGABYTES * 2**20
MAX_ELEMENTS = 30_000
MAX_NESTING = 600_000  # the depths of all elements, added up: extraction takes time in proportion
MAX_URL_LENGTH = 2_000

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_page(body: bytes, content_type: str = "") -> HtmlElement:
    if len(body) > MAX_PAGE_BYTES:
        raise InputError(f"The page is larger than {MAX_PAGE_MEGABYTES} MB.")
    text = decode_text(body, content_type)
    if "<" not in text or "\x00" in text[:200]:
        raise InputError("The page is not HTML.")
    return parse_html(text)


def parse_html(text: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        tree = html.document_fromstring(_CONTROL_CHARACTERS.sub("", text).encode(), parser)
    except etree.LxmlError as error:
        raise InputError("The page is not HTML.") from error
    _check_size(tree)
    return tree


def _check_size(tree: HtmlElement) -> None:
    elements = nesting = depth = 0
    for event, _ in etree.iterwalk(tree, events=("start", "end")):
        if event == "end":
            depth -= 1
            continue
        elements, nesting, depth = elements + 1, nesting + depth, depth + 1
        if elements > MAX_ELEMENTS:
            raise InputError(f"The page has more than {MAX_ELEMENTS:,} elements.")
        if nesting > MAX_NESTING:
            raise InputError("The page is nested too deeply.")


def web_address(href: str, base: str) -> str:
    """The absolute HTTP address without its fragment; empty for anything else."""
    try:
        url = urldefrag(urljoin(base, href.strip())).url
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.hostname and len(url) <= MAX_URL_LENGTH else ""


def base_address(tree: HtmlElement, url: str) -> str:
    return web_address(str(tree.xpath("string(//base/@href)")), url) or url


def canonical_address(tree: HtmlElement, url: str) -> str:
    """The address that the page claims for itself, or empty."""
    for path in (
        "//link[translate(@rel, 'CANOIL', 'canoil')='canonical']/@href",
        "//meta[@property='og:url']/@content",
    ):
        href = str(tree.xpath(f"string({path})"))
        claimed = web_address(href, base_address(tree, url)) if href.strip() else ""
        # Careless templates give every article the home page, which would make them all copies.
        if claimed and not is_home_page(claimed):
            return claimed
    return ""


def is_home_page(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.path.strip("/") and not parts.query


def headline(tree: HtmlElement) -> str:
    paths = ("//meta[@property='og:title']/@content", "//title", "//h1")
    found = (" ".join(str(tree.xpath(f"string({path})")).split()) for path in paths)
    return next(filter(None, found), "")
