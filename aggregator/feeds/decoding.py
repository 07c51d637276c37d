"""Bytes to text, when the labels that name their encoding may be wrong."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Publishers name the old standard and write in its superset, as browsers allow.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_ALIASES = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "sjis": "cp932",
    "iso-8859-8-i": "iso8859-8",
    "latin-9": "iso8859-15",
    "win-1250": "cp1250",
    "win-1251": "cp1251",
}
_LEGACY_FAMILIES = ("cp", "iso", "gb", "big5", "euc", "koi8", "mac", "shift")
_DECLARED = re.compile(
    rb"""<(?:\?xml[^>]{0,200}?encoding|meta[^>]{0,200}?charset)\s*=\s*["']?([\w.:-]+)""", re.I
)
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_SAMPLE = 200_000

_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0x100)}
_WINDOWS_BYTES = {ord(character): code for code, character in _WINDOWS.items() if character}
_UNWANTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_ASCII_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_MISREAD_UTF8 = re.compile("[ÂÃÐÑâ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a document, without the characters that XML forbids."""
    return without_controls(_decode(body, content_type))


def without_controls(text: str) -> str:
    """Drop control characters and lone surrogates; C1 controls are really Windows punctuation."""
    if text.isascii() and len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text):
        return text  # several times quicker than the pattern
    return _UNWANTED.sub(lambda found: " " if found[0] in "\v\f" else _WINDOWS.get(ord(found[0]), ""), text)


def mend_text(text: str) -> str:
    """Undo UTF-8 that the publisher read as Windows-1252 ("cafÃ©"), and drop control characters."""
    if not text.isascii() and _MISREAD_UTF8.search(text):
        try:
            return without_controls(text.translate(_WINDOWS_BYTES).encode("latin-1").decode())
        except UnicodeError:
            pass
    return without_controls(text)


def _decode(body: bytes, content_type: str) -> str:
    if wide := _wide_encoding(body):
        return body.decode(wide, "replace")
    labels = _legacy_labels(body, content_type)
    if labels and labels[0].startswith("iso2022") and body.isascii():
        return body.decode(labels[0], "replace")
    try:
        # Other encodings are almost never valid UTF-8, so this outranks any label.
        return body.decode()
    except UnicodeDecodeError:
        pass
    mixed = body.decode(errors="surrogateescape")
    sample = mixed[:_SAMPLE]
    stray = len(_UNDECODED.findall(sample))
    sound = len(sample) - len(sample.encode("ascii", "ignore")) - stray
    if sound <= 2 * stray and (encoding := _legacy_encoding(body[:_SAMPLE], labels)):
        return body.decode(encoding, "replace")
    return _UNDECODED.sub(lambda found: _WINDOWS[ord(found[0]) - 0xDC00], mixed)


def _wide_encoding(body: bytes) -> str:
    for mark, encoding in _MARKS:
        if body.startswith(mark):
            return encoding
    even, odd = body[0:16:2], body[1:16:2]
    if odd and not any(odd) and all(even):
        return "utf-16-le"
    return "utf-16-be" if odd and not any(even) and all(odd) else ""


def _legacy_labels(body: bytes, content_type: str) -> list[str]:
    """The encodings other than Unicode that the document and its header name, likeliest first."""
    declared, served = _DECLARED.search(body, 0, 4096), _CHARSET.search(content_type)
    labels = []
    for label in (declared[1].decode() if declared else "", served[1] if served else ""):
        label = label.lower().removeprefix("x-")
        try:
            name = codecs.lookup(_ALIASES.get(label, label)).name
        except LookupError:
            continue
        if (name := _SUPERSETS.get(name, name)).startswith(_LEGACY_FAMILIES):
            labels.append(name)
    return sorted(labels, key=lambda name: name == "cp1252")  # often just a server's default


def _legacy_encoding(sample: bytes, labels: list[str]) -> str:
    best = min(labels, key=lambda name: sample.decode(name, "replace").count("\ufffd"), default="")
    if best == "iso8859-2" and re.search(rb"[\x8a\x8c-\x8f\x9a\x9c-\x9f]", sample):
        return "cp1250"  # its letters, where the named standard has only controls
    # Latin-1 is a template's default, and no language that uses it has words of accents alone.
    is_doubtful = not best or (best == "cp1252" and len(re.findall(rb"[\xc0-\xff]{5,}", sample)) > 2)
    return (is_doubtful and _guess(sample)) or best


def _guess(sample: bytes) -> str:
    """The encoding of text in a script other than Latin, whose high bytes come in runs."""
    high = len(re.findall(rb"[\x80-\xff]", sample))
    if 2 * sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample))) < high:
        return ""
    from charset_normalizer import from_bytes

    likely = [
        "cp1251",
        "koi8_r",
        "gb18030",
        "cp950",
        "cp932",
        "euc_jp",
        "cp949",
        "cp1253",
        "cp1255",
        "cp1256",
    ]
    best = from_bytes(re.sub(rb"<[^<>]*>", b" ", sample), cp_isolation=likely).best()
    return best.encoding if best else ""
