"""Inline SVG, made into a picture.

As a picture it keeps its own styles and ids to itself, and a browser lets it run and request nothing.
It is cleaned all the same, for whoever saves it and opens the file.
"""

import re
from base64 import b64decode, b64encode
from html import escape

import nh3
from lxml import etree

from aggregator.feeds.markup import tree
from aggregator.feeds.markup.allowed import names
from aggregator.feeds.markup.html_cost import TAG, affordable

PREFIX = "data:image/svg+xml;base64,"

_SHAPES = names("circle ellipse line path polygon polyline rect text foreignObject")
_LABELS = names("b br div i p span")  # diagrams set their words in HTML
_OTHERS = names(
    "svg a clipPath defs desc g linearGradient marker mask pattern radialGradient stop style symbol "
    "textPath title tspan use"
)
_ATTRIBUTES = names(
    """alignment-baseline aria-label class clip-path clip-rule clipPathUnits color cx cy d display
    dominant-baseline dx dy fill fill-opacity fill-rule font-family font-size font-style font-weight fx fy
    gradientTransform gradientUnits height href id letter-spacing marker-end marker-mid marker-start
    markerHeight markerUnits markerWidth mask offset opacity orient patternTransform patternUnits points
    preserveAspectRatio r refX refY rx ry startOffset stop-color stop-opacity stroke stroke-dasharray
    stroke-dashoffset stroke-linecap stroke-linejoin stroke-opacity stroke-width style text-anchor
    transform viewBox visibility width x x1 x2 y y1 y2"""
)
_REACHES_OUT = re.compile(r"""url\(\s*+["']?+(?!#)|@import|image-set|\\""", re.I)
_START = re.compile("<[sS][vV][gG]")  # quicker than ignoring case
_ICON_BOX = re.compile(r"0 0 (16|20|24|32) \1")
_LONGEST_DESCRIPTION = 300


def _only_within(_tag: str, attribute: str, value: str) -> str | None:
    reaches_out = not value.startswith("#") if attribute == "href" else _REACHES_OUT.search(value)
    return None if reaches_out else value


_clean = nh3.Cleaner(
    tags=_SHAPES | _LABELS | _OTHERS,
    clean_content_tags={"script", "metadata"},
    attributes={"*": _ATTRIBUTES},
    attribute_filter=_only_within,
    link_rel=None,
).clean


def with_drawings_as_images(html: str) -> str:
    """Before parsing. Each holds its drawing as written, which `as_picture` then cleans."""
    if not _START.search(html):
        return html
    parts, done, start, depth, is_decoration = [], 0, 0, 0, False
    for tag in TAG.finditer(html):
        if (tag["name"] or "").lower() != "svg":
            continue
        if tag["end"]:
            depth -= 1
        elif not html.startswith("/>", tag.end()):
            if not depth:
                start, is_decoration = tag.start(), 'aria-hidden="true"' in tag[0]
            depth += 1
        if tag["end"] and depth == 0:
            end = html.find(">", tag.end()) + 1 or len(html)
            hidden = ' aria-hidden="true"' if is_decoration else ""
            parts += [html[done:start], f'<img src="{_address(html[start:end].encode())}"{hidden}>']
            done = end
        depth = max(depth, 0)
    return "".join(parts) + html[done:]


def as_picture(attributes: dict[str, str]) -> dict[str, str] | str:
    """The attributes of an image that holds a drawing, cleaned. Its description if nothing can be drawn."""
    try:
        written = b64decode(attributes["src"].removeprefix(PREFIX)).decode(errors="replace")
    except ValueError:
        return ""
    svg = tree.parse(_clean(affordable(written) or "").replace(" xlink:href=", " href=")).find("svg")
    if svg is None:
        return ""
    words = " ".join(tree.text_of(each) for each in svg.iter("title", "desc", "text", "foreignObject"))
    described = attributes.get("alt") or f"{svg.get('aria-label', '')} {words}"
    alt = " ".join(described.split())[:_LONGEST_DESCRIPTION]
    is_icon = _ICON_BOX.fullmatch(svg.get("viewBox", "")) or "icon" in svg.get("class", "")
    if is_icon and attributes.get("aria-hidden") == "true":
        return ""
    if next(svg.iter(*_SHAPES), None) is None or tree.style_of(svg.get("style", "")).get("display") == "none":
        return escape(alt)
    for sheet in svg.iter("style"):
        sheet.text = re.sub(
            r"[^;{}]+", lambda part: "" if _REACHES_OUT.search(part[0]) else part[0], sheet.text or ""
        )
        del sheet[:]
    for label in svg.xpath(".//foreignObject/*"):
        label.set("xmlns", "http://www.w3.org/1999/xhtml")
    svg.set("xmlns", "http://www.w3.org/2000/svg")
    size = {"width": "20", "height": "20"} if is_icon and not svg.get("width") else {}
    return attributes | size | {"src": _address(etree.tostring(svg, with_tail=False)), "alt": alt}


def _address(drawing: bytes) -> str:
    return PREFIX + b64encode(drawing).decode()
