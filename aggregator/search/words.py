"""What a word is. The index on either database, queries, highlights and rules all ask here.

SQLite removes an item from its index by being given the same words again, so a change to `fold`
needs a migration that rebuilds the index.
"""

import re
import unicodedata

# After folding. This is also what SQLite's `ascii` tokenizer takes for a word.
LETTER = r"[^\x00-/:-@\[-`{-\x7f]"
GAP = r"[\x00-/:-@\[-`{-\x7f]"

_WORD = re.compile(f"{LETTER}+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # twice, since `re` skips ahead only to a bare set
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: a word can sit inside a longer run.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
# Accents, Hebrew and Arabic vowel points, and variation selectors: people seldom type them.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LANGUAGE_SIGN = re.compile(r"\+\+(?<=\b[a-z]\+\+)|#(?<=\b[a-z]#)")
_SIGNS_AS_LETTERS = str.maketrans("+#", "＋＃")


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold_character(chr(code))
        return folded


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case, without accents, with ASCII between all words. `c++` and `c#` stay apart from `c`."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDING), unicodedata.normalize("NFC", text))
    text = text.encode().lower().decode()  # only ASCII is left to do, and bytes are quicker at it
    if "++" in text or "#" in text:
        text = _LANGUAGE_SIGN.sub(lambda sign: sign[0].translate(_SIGNS_AS_LETTERS) + " ", text)
    return text


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def _fold_character(character: str) -> str:
    kind = unicodedata.category(character)
    if kind == "Cf":  # soft hyphens and joiners sit inside words
        return " " if character == "\u200b" else ""
    if kind in ("So", "Cn"):  # an emoji, or one newer than this Python
        return f" {character} "
    if kind[0] not in "LMN":
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", parts)).translate(_STROKED)
    return _UNSPACED.sub(r" \g<0> ", plain)
