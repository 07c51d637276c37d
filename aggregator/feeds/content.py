"""What sanitised HTML holds: its words, links and first picture."""

import re
from copy import deepcopy
from functools import lru_cache
from html import unescape

from lxml import etree

from aggregator.feeds.markup.formulas import written_out
from aggregator.values import Link

_BLOCKS = (
    "p div br hr li dt dd h1 h2 h3 h4 h5 h6 tr pre blockquote figure figcaption section article aside header "
    "footer caption summary details dl ul ol table"
)
_SEPARATORS = dict.fromkeys(_BLOCKS.split(), "\0") | {"td": " ", "th": " "}
_PARSER = etree.HTMLParser(huge_tree=True)  # or it drops what is nested more than 256 deep
_ICON_SIZE = re.compile(r"[1-6]?\d(?:px)?")
_ICON_ADDRESS = re.compile(r"/emoji/|/smilies/|gravatar\.com/")


def plain_text(clean_html: str) -> str:
    """One line for each paragraph."""
    if "<" not in clean_html:
        return _single_spaced(unescape(clean_html))
    tree = _with_formulas_written_out(clean_html) if "<math" in clean_html else _tree(clean_html)
    text = "".join(
        _SEPARATORS.get(str(element.tag), "") + ((element.text if event == "start" else element.tail) or "")
        for event, element in etree.iterwalk(tree, events=("start", "end"))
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
        if (src := image.get("src", "")).startswith("http") and not _is_icon(image):
            return src
    return ""


def has_picture(clean_html: str) -> bool:
    return "<img" in clean_html and not all(map(_is_icon, _tree(clean_html).iter("img")))


def is_icon_address(url: str) -> bool:
    return bool(_ICON_ADDRESS.search(url))


def _is_icon(image: etree._Element) -> bool:
    is_small = any(_ICON_SIZE.fullmatch(image.get(side, "")) for side in ("width", "height"))
    return is_small or is_icon_address(image.get("src", "")[:500])


def _with_formulas_written_out(clean_html: str) -> etree._Element:
    tree = deepcopy(_tree(clean_html))
    for formula in list(tree.iter("math")):
        text, is_block = written_out(formula), formula.get("display") == "block"
        formula.clear(keep_tail=True)
        formula.tag, formula.text = "p" if is_block else "span", text
    return tree


def _single_spaced(text: str) -> str:
    # Most text is so already, and finding that out is quicker than splitting it.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())


@lru_cache(maxsize=1)  # an item's words, links and picture are asked for in turn
def _tree(clean_html: str) -> etree._Element:
    return etree.fromstring(f"<body>{clean_html}", _PARSER)
