"""A letter's HTML without what is there only for mail programs and for counting readers."""

import re
from html import escape

from lxml import etree, html
from lxml.html import HtmlElement

from aggregator.feeds.characters import fit_for_xml
from aggregator.feeds.markup.tree import style_of

_TABLE_PARTS = ("tbody", "thead", "tfoot", "tr", "td", "th", "caption")
_BLOCKS = ("div", "p", "ul", "ol", "table", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
_LONGEST_CELL = 120
_PIXEL_SIZE = re.compile(r"[0-3](?:\.\d+)?(?:px)?")
# Mailing services' addresses for pixels, which often state no size.
_PIXEL_ADDRESS = re.compile(
    r"/(?:track(?:ing)?|trk|tr|wf|e|t)/(?:open|op|o)\b|/(?:open|pixel|beacon|spacer)(?:\.(?:gif|php|aspx))?(?:\?|$)"
    r"|/(?:o|open|opens)/[\w.=-]{20}",
    re.I,
)
_END = re.compile(r"</(?:body|html)\s*>", re.I)
_PADDING = " \t\r\n\xa0\xad\u034f\u2007\u200b\u200c\u200d\ufeff"


def parse_body(markup: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml refuses an empty document, and drops a footer that was added after the end.
    page = html.document_fromstring(f"{_END.sub('', fit_for_xml(markup))}<p></p>".encode(), parser)
    etree.strip_elements(page, "head", "style", "script", with_tail=False)
    return page


def tidied(page: HtmlElement) -> str:
    for image in list(page.iter("img")):
        if _is_pixel(image):
            image.drop_tree()
    for table in [each for each in page.iter("table") if not _holds_data(each)][::-1]:
        _flatten(table)
    for block in list(page.iter("div", "p"))[::-1]:
        if _is_blank(block):
            block.drop_tree()
        elif _only_wraps(block):
            block.drop_tag()
    etree.strip_tags(page, "body")
    inner = "".join(html.tostring(each, encoding="unicode") for each in page)
    inner = escape(page.text or "") + inner
    return f"<div>{inner}</div>" if inner.strip() else ""


def _is_pixel(image: HtmlElement) -> bool:
    style = style_of(image.get("style", ""))
    sizes = [given.get(side) or "" for given in (style, image.attrib) for side in ("width", "height")]
    source = image.get("src", "")
    is_unlabelled_counter = (
        not image.get("alt") and source.startswith("http") and _PIXEL_ADDRESS.search(source)
    )
    return bool(is_unlabelled_counter) or any(_PIXEL_SIZE.fullmatch(size.strip()) for size in sizes)


def _holds_data(table: HtmlElement) -> bool:
    """A grid of short texts. Mail frameworks use `th` for layout too, so that alone proves nothing."""
    if table.get("role") in ("presentation", "none") or table.find(".//table") is not None:
        return False
    rows = [[cell.text_content().strip(_PADDING) for cell in row] for row in table.iter("tr")]
    if sum(sum(map(bool, row)) > 1 for row in rows) < 2:
        return False
    is_headed = table.find(".//th") is not None and table.find(".//td") is not None
    return is_headed or all(len(cell) <= _LONGEST_CELL for row in rows for cell in row)


def _flatten(table: HtmlElement) -> None:
    """Tables within it are flat already, or hold data."""
    own = [each for each in table.iter(*_TABLE_PARTS) if next(each.iterancestors("table")) is table]
    for row in (each for each in own if each.tag == "tr"):
        # Such as a number and its headline, which belong on one line.
        if len(row) > 1 and next(row.iterdescendants("img", *_BLOCKS), None) is None:
            for cell in row:
                cell.tag, cell.tail = "span", " "
    for part in (table, *own):
        if part.tag != "span":
            is_line = all(each.tag not in (*_BLOCKS, *_TABLE_PARTS) for each in part.iterdescendants())
            part.tag = "p" if is_line else "div"


def _is_blank(block: HtmlElement) -> bool:
    if (block.text or "").strip(_PADDING) or any(each.tag in ("div", "p") for each in block):
        return False  # blank blocks within it have gone already
    has_media = next(block.iter("img", "hr", "video", "audio", "iframe"), None) is not None
    return not has_media and not block.text_content().strip(_PADDING)


def _only_wraps(block: HtmlElement) -> bool:
    if block.tag != "div" or len(block) != 1 or block[0].tag not in _BLOCKS:
        return False
    has_a_say = block.attrib.keys() and re.search("none|hidden|rtl", " ".join(block.keys() + block.values()))
    return not has_a_say and not f"{block.text or ''}{block[0].tail or ''}".strip(_PADDING)
