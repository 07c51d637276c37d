"""What sanitised HTML holds: its words, links and first picture.

The sanitiser's output is regular (lower-case tags, quoted attributes, every other `<` escaped),
so patterns read it exactly. Do not pass other HTML.
"""

import re
from html import unescape

from aggregator.values import Link

_ATTRIBUTES = r'(?: [^\s=]+="[^"]*")*'
_BLOCKS = (
    "p|div|br|hr|li|dt|dd|h[1-6]|tr|pre|blockquote|figure|figcaption|section|article|aside|header|footer"
)
_BREAK = re.compile(rf"</?(?:{_BLOCKS}|caption|summary|ul|ol|table){_ATTRIBUTES}>")
_TAG = re.compile(rf"</?\w+{_ATTRIBUTES}>")
_LINK = re.compile(rf'<a href="(http[^"]*)"{_ATTRIBUTES}>(.*?)</a>', re.S)
_IMAGE = re.compile(rf"<img({_ATTRIBUTES})>")
_SMALL = re.compile(r' (?:width|height)="[1-6]?\d(?:px)?"|/emoji/|/smilies/|gravatar\.com/')


def plain_text(clean_html: str) -> str:
    """One line for each paragraph."""
    text = _TAG.sub("", _BREAK.sub("\0", clean_html).replace("</td>", " ").replace("</th>", " "))
    return "\n".join(filter(None, map(_single_spaced, filter(None, unescape(text).split("\0")))))


def content_links(clean_html: str) -> tuple[Link, ...]:
    """Each address once, with the first words that link to it."""
    anchors: dict[str, str] = {}
    for href, inner in _LINK.findall(clean_html):
        if not anchors.get(url := unescape(href)):
            anchors[url] = _single_spaced(unescape(_TAG.sub("", inner)))
    return tuple(Link(url, anchor) for url, anchor in anchors.items())


def lead_image(clean_html: str) -> str:
    """The first picture that is not an icon."""
    for image in _IMAGE.finditer(clean_html):
        if not _SMALL.search(image[1]) and (src := re.search(r' src="(http[^"]*)"', image[1])):
            return unescape(src[1])
    return ""


def _single_spaced(text: str) -> str:
    # Most text is so already, and finding that out is quicker than splitting it.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())
