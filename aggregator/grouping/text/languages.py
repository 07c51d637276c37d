"""An item's language, and that language's word frequencies, stop words and stems."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
import Stemmer

from aggregator.comsemrel import STOP_WORDS

FREQUENCIES_FILE = Path(__file__).parents[1] / "data" / "frequencies.npz"
# The order is that of the frequency table.
LANGUAGES = (
    "en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "ro", "hu", "tr", "id",
    "ca", "lt", "vi", "ru", "uk", "bg", "el", "ar", "fa", "he", "hi", "ta",
)  # fmt: skip
ENGLISH = LANGUAGES.index("en")
GERMAN = LANGUAGES.index("de")
OTHER = len(LANGUAGES)  # unspaced scripts, and languages that the table lacks
UNLISTED = 28  # the frequency assumed of a word that the table lacks

_STOP_FREQUENCY = 60  # once in a thousand words
_ENGLISH_HEAD_START = 12  # product names and jargon look foreign, and most such titles are English
_STEMMER_NAMES = {"nb": "no"}


def key_of(text: str) -> int:
    """The number that stands for a word, phrase or address."""
    return crc32(text.encode(errors="replace"))


@cache
def _table() -> tuple[memoryview, bytes, bytes]:
    with np.load(FREQUENCIES_FILE) as table:
        keys = np.cumsum(table["steps"], dtype=np.uint32)
        return keys.data, table["languages"].tobytes(), table["zipfs"].tobytes()


@lru_cache(1 << 15)
def _excess_frequencies(word: str) -> bytes:
    """How far the word's frequency is above UNLISTED, in each language and OTHER."""
    keys, languages, zipfs = _table()
    key = key_of(word.casefold())
    excess = bytearray(OTHER + 1)
    start = bisect_left(keys, key)
    for row in range(start, bisect_right(keys, key, start, min(start + 2 * OTHER, len(keys)))):
        excess[languages[row]] = zipfs[row] - UNLISTED
    return bytes(excess)


def frequency(word: str, language: int) -> int:
    """Ten times the Zipf frequency: 30 is once in a million words, and 60 once in a thousand."""
    return UNLISTED + _excess_frequencies(word)[language]


def detect(words: Sequence[str]) -> int:
    """The language in which these lower-case words are likeliest."""
    excess = np.frombuffer(b"".join(map(_excess_frequencies, words)), np.uint8).reshape(-1, OTHER + 1)
    likelihood = excess.sum(axis=0)
    likelihood[ENGLISH] += _ENGLISH_HEAD_START
    likelihood[OTHER] = 8 * sum(not word.isascii() for word in words)
    return int(likelihood.argmax())


def is_stop_word(word: str, language: int) -> bool:
    if language == ENGLISH:
        return word in STOP_WORDS or f"{word}'t" in STOP_WORDS  # "didn't" is read as "didn"
    return frequency(word, language) >= _STOP_FREQUENCY


class _Stemmers(threading.local):
    """A stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language: dict[int, Stemmer.Stemmer | None] = {OTHER: None}


_stemmers = _Stemmers()


def stem(word: str, language: int) -> str:
    stemmers = _stemmers.by_language
    if language not in stemmers:
        code = LANGUAGES[language]
        try:
            stemmers[language] = Stemmer.Stemmer(_STEMMER_NAMES.get(code, code), 0)
        except KeyError:
            stemmers[language] = None
    stemmer = stemmers[language]
    # Without a stemmer, the first letters are a fair stand-in for languages that inflect by endings.
    return str(stemmer.stemWord(word)) if stemmer else word[:6]
