"""What sanitised HTML holds: its words, links and first picture."""

import re
from html import unescape

from lxml import etree

from aggregator.values import Link

_BLOCKS = (
    "p div br hr li dt dd h1 h2 h3 h4 h5 h6 tr pre blockquote figure figcaption section article aside header "
    "footer caption summary ul ol table"
)
_SEPARATORS = dict.fromkeys(_BLOCKS.split(), "\0") | {"td": " ", "th": " "}
_PARSER = etree.HTMLParser(huge_tree=True)  # or it drops what is nested more than 256 deep
_ICON_SIZE = re.compile(r"[1-6]?\d(?:px)?")
_ICON_ADDRESS = re.compile(r"/emoji/|/smilies/|gravatar\.com/")


def plain_text(clean_html: str) -> str:
    """One line for each paragraph."""
    if "<" not in clean_html:
        return _single_spaced(unescape(clean_html))
    text = "".join(
        _SEPARATORS.get(str(element.tag), "") + ((element.text if event == "start" else element.tail) or "")
        for event, element in etree.iterwalk(_tree(clean_html), events=("start", "end"))
    )
    return "\n".join(filter(None, map(_single_spaced, filter(None, text.split("\0")))))


def content_links(clean_html: str) -> tuple[Link, ...]:
    """Each address once, with the first words that link to it."""
    anchors: dict[str, str] = {}
    for link in _tree(clean_html).iter("a") if "<a " in clean_html else ():
        if (url := link.get("href", "")).startswith("http") and not anchors.get(url):
            anchors[url] = _single_spaced("".join(link.itertext()))
    return tuple(Link(url, anchor) for url, anchor in anchors.items())


def lead_image(clean_html: str) -> str:
    """The first picture that is not an icon."""
    for image in _tree(clean_html).iter("img") if "<img" in clean_html else ():
        is_small = any(_ICON_SIZE.fullmatch(image.get(side, "")) for side in ("width", "height"))
        if (src := image.get("src", "")).startswith("http") and not (is_small or _ICON_ADDRESS.search(src)):
            return src
    return ""


def _single_spaced(text: str) -> str:
    # Most text is so already, and finding that out is quicker than splitting it.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())


def _tree(clean_html: str) -> etree._Element:
    return etree.fromstring(f"<body>{clean_html}", _PARSER)
