"""Reading a file, and turning anyone's bytes into text."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from aggregator.errors import InputError
from aggregator.lazy import lazy

if TYPE_CHECKING:
    import webencodings
    from bs4 import dammit
else:  # slow to import, and most commands decode nothing
    webencodings = lazy("webencodings")
    dammit = lazy("bs4.dammit")

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""")
_SAID_OF_ANYTHING = ("utf-8", "cp1252")  # by servers and templates; on the web Latin-1 means the second


def read_file(path: Path | None, max_megabytes: int) -> bytes:
    """None is standard input."""
    name = path or "standard input"
    limit = max_megabytes * 2**20
    try:
        with path.open("rb") if path else open(0, "rb", closefd=False) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {max_megabytes} MB.")
    return data


def decode_text(data: bytes, content_type: str = "") -> str:
    """By its byte-order mark, else as UTF-8, else as it or its header says; line ends become LF."""
    if not data:
        return ""
    declared = dammit.EncodingDetector.find_declared_encoding(data[:2048], is_html=True) or "utf-8"
    named = map(_as_browsers_read, (declared, *_CHARSET.findall(content_type.lower())))
    legacy = [name for name in named if name not in _SAID_OF_ANYTHING]
    # ISO-2022-JP would pass for UTF-8. Left to guess, the library takes Western text for Central European.
    encodings = ["iso-2022-jp", "utf-8", *(legacy or ["cp1252", "latin-1"])]
    text = dammit.UnicodeDammit(data, user_encodings=encodings).unicode_markup
    return text.replace("\r\n", "\n").replace("\r", "\n") if text and "\r" in text else text or ""


def _as_browsers_read(label: str) -> str:
    """Publishers name an old standard and write in its superset."""
    known = webencodings.lookup(label)
    return known.codec_info.name.replace("gbk", "gb18030") if known else label
