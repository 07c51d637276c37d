"""Characters that publishers get wrong: controls, misread UTF-8 and references."""

import re
from html import escape, unescape
from html.entities import html5
from typing import TYPE_CHECKING

from aggregator.lazy import lazy

if TYPE_CHECKING:
    from ftfy import fix_encoding
else:  # it is slow to import and to run, and seldom needed
    fix_encoding = lazy("ftfy:fix_encoding")

_UNWANTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_ASCII_CONTROLS = bytes([*range(9), *range(14, 32), 127])
# C1 controls are really Windows punctuation.
_MEANT = {chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_MEANT |= {"\v": " ", "\f": " "}
_MISREAD_UTF8 = re.compile("[Â-ð][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]{2}|[Â-ÅÎ-Ñ×-Ù][\x80-\xbfŒ-˜–-™]")
_REFERENCE = re.compile(r"(?:&#(?:\d{1,8}|[xX][\da-fA-F]{1,6});)+|&\w{1,32};")
_AMPERSAND = re.compile(rf"(<!\[CDATA\[.*?(?:\]\]>|\Z))|{_REFERENCE.pattern}|&", re.S)


def without_controls(text: str) -> str:
    """Drop control characters and lone surrogates."""
    return text if text.isprintable() else _UNWANTED.sub(lambda found: _MEANT.get(found[0], ""), text)


def fit_for_xml(text: str) -> str:
    """The same for a whole document, and quicker. C1 controls stay, because `mend_text` needs them."""
    data = text.encode(errors="ignore").translate(bytes.maketrans(b"\v\f", b"  "), _ASCII_CONTROLS)
    return data.decode().replace("\ufeff", "").replace("\ufffe", "").replace("\uffff", "")


def mend_text(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252 ("cafÃ©"), and drop control characters."""
    if not text.isascii() and _MISREAD_UTF8.search(text):
        text = fix_encoding(text)
    return without_controls(text)


def resolve_references(text: str) -> str:
    """Like `html.unescape`, but `&copy=1` and `&section` stay as they are."""
    return _REFERENCE.sub(lambda found: _characters(found[0]), text) if "&" in text else text


def with_xml_references(markup: str) -> str:
    """Bare `&` and HTML's entities, as XML writes them."""
    escaped = _AMPERSAND.sub(lambda found: found[1] or escape(resolve_references(found[0])), markup)
    return escaped.replace("\r", "&#13;")  # XML would take it for a line end


def _characters(reference: str) -> str:
    if reference[1] != "#":
        return html5.get(reference[1:], reference)
    codes = [int(n[1:], 16) if n[0] in "xX" else int(n) for n in reference[2:-1].split(";&#")]
    characters = "".join(
        chr(code) if 0xD800 <= code <= 0xDFFF else unescape(f"&#{code or 1};") for code in codes
    )
    # An emoji is often written as two references, one for each half of its UTF-16 pair.
    return characters.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace("\f", " ")
