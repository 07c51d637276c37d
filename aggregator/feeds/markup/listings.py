"""Code without the line numbers that a highlighter put beside it."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from aggregator.feeds.markup.tree import empty, text_of

_GUTTER = re.compile(
    r"(?:^|[\s_-])(?:lnt?|line-?nos?|line[_-]?num(?:bers?)?|gutter|gl|blob-num|nums)(?:$|[\s_-])"
    r"|user-select: *none",
    re.I,
)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_CODE_CELL = re.compile(r"\b(?:code|blob-code)\b")

SIGNS = r'pre[ >]|code class|td class="[^"]*code'


def drop_line_numbers(body: Element) -> None:
    for table in list(body.iter("table")):
        rows = [list(row) for row in table.xpath("./tr | ./tbody/tr")]
        if rows and all(len(row) == 2 and _is_numbered_code(*row) for row in rows):
            _keep_code(table, [code for _, code in rows])
    for element in body.xpath(".//*[@class or @style][ancestor::pre or ancestor::code]"):
        # A whole listing is often marked as having numbers too.
        if element.tag != "code" and _is_gutter(element) and _NUMBERS.fullmatch(text_of(element)):
            empty(element)


def _is_gutter(element: Element) -> bool:
    return bool(_GUTTER.search(f"{element.get('class', '')} {element.get('style', '')}"))


def _is_numbered_code(numbers: Element, code: Element) -> bool:
    is_code = code.find(".//pre") is not None or _CODE_CELL.search(code.get("class", ""))
    is_gutter = numbers.find(".//pre") is not None or _is_gutter(numbers)
    return bool(is_code and is_gutter and _NUMBERS.fullmatch(text_of(numbers)))


def _keep_code(table: Element, cells: list[Element]) -> None:
    """Highlighters put the lines in one `pre`, or give each a row or a `div`."""
    lines = []
    for cell in cells:
        for line_break in cell.iter("br"):
            line_break.text = "\n"
        parts = cell.xpath(".//pre") or cell.xpath(".//div[not(div)]") or [cell]
        lines += [text_of(each).strip("\n") for each in parts]
    table.clear(keep_tail=True)
    table.tag = "pre"
    etree.SubElement(table, "code").text = "\n".join(lines)
