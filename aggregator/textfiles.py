"""Reading a file, and turning anyone's bytes into text."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from aggregator.errors import InputError
from aggregator.lazy import lazy

if TYPE_CHECKING:
    from bs4 import dammit
else:  # it is slow to import, and most commands decode nothing
    dammit = lazy("bs4.dammit")

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""")
_DEFAULT_LABELS = ("utf-8", "iso-8859-1", "us-ascii")  # servers and templates say these of anything
# Publishers name the old standard and write in its superset, as browsers allow.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc-kr": "cp949"}


def read_file(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 2**20
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {max_megabytes} MB.")
    return data


def decode_text(data: bytes, content_type: str = "") -> str:
    """By its byte-order mark, else as UTF-8, else as it or its header says; line ends become LF."""
    declared = dammit.EncodingDetector.find_declared_encoding(data[:2048], is_html=True)
    named = (declared or "utf-8", *_CHARSET.findall(content_type.lower()))
    labels = [_SUPERSETS.get(name, name) for name in named if name not in _DEFAULT_LABELS]
    # Left to guess among the Latin encodings, the library takes Western text for Central European.
    encodings = ["utf-8", *(labels or ["windows-1252", "latin-1"])]
    text = dammit.UnicodeDammit(data, user_encodings=encodings).unicode_markup if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if text and "\r" in text else text or ""
