"""A text as a set of overlapping word runs, and the MinHash keys that find texts like it."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

WIDTH = 3  # words in a shingle
OPENING = 20  # shingles that an excerpt is expected to share with its article
BANDS = 3
ROWS = 2
MAX_CHARACTERS = 20_000
# Shares of title words, from `title_overlap`.
RELATED = 0.25
ALIKE = 0.8

_KEY_BITS = 47  # fits SQLite's six-byte integer
_ASCII_FOLDING = bytes(ord(chr(c).lower()) if chr(c).isalnum() else 32 for c in range(128)) + bytes(
    range(128, 256)
)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han: with no spaces to go by, a character is a word.
_UNSPACED = re.compile("([\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff])")


def _odd_constants(purpose: str, count: int) -> Hashes:
    """Keys are stored, so these must never change with a library's random numbers."""
    digests = (blake2b(f"{purpose}{n}".encode(), digest_size=8).digest() for n in range(count))
    return np.array([int.from_bytes(digest) | 1 for digest in digests], dtype=np.uint64)


_POSITIONS = _odd_constants("position", WIDTH)
_PERMUTATIONS = _odd_constants("permutation", BANDS * ROWS)[:, None]
_ROW_WEIGHTS = _odd_constants("row", ROWS)


@lru_cache(4096)
def _fold(run: str) -> str:
    folded = unicodedata.normalize("NFKC", run).casefold().replace("\u00ad", "")
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    return _UNSPACED.sub(r" \1 ", letters)


def plain_words(text: str) -> list[bytes]:
    """Words without case or punctuation, in any script. Bytes, because they split and hash fastest."""
    text = text[:MAX_CHARACTERS]
    if not text.isascii():
        text = _NON_ASCII.sub(lambda run: _fold(run[0]), unicodedata.normalize("NFC", text))
    return text.encode().translate(_ASCII_FOLDING).split()


def shingles(words: list[bytes]) -> Hashes:
    """A hash of each run of WIDTH words, in order."""
    if len(words) < WIDTH:
        return np.empty(0, dtype=np.uint64)
    hashes = np.fromiter(map(crc32, words), dtype=np.uint64, count=len(words))
    runs: Hashes = np.correlate(hashes, _POSITIONS)
    return runs ^ (runs >> np.uint64(29))


def minhash_keys(hashes: Hashes) -> list[int]:
    """A key for each band of the whole text and of its opening. Similar texts probably share one."""
    permuted = _PERMUTATIONS * hashes
    minima = np.concatenate((permuted.min(axis=1), permuted[:, :OPENING].min(axis=1)))
    keys: list[int] = (minima.reshape(-1, ROWS) @ _ROW_WEIGHTS >> np.uint64(64 - _KEY_BITS)).tolist()
    return keys


def exact_key(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=8).digest()) >> (64 - _KEY_BITS)


def title_overlap(first: str, second: str) -> float:
    """The share of the shorter title's words that the other has. One or two words prove little."""
    a, b = set(plain_words(first)), set(plain_words(second))
    if a == b:
        return float(bool(a))
    return len(a & b) / max(min(len(a), len(b)), 3)
