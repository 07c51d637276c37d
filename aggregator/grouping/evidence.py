"""The computation behind a pair's score, packed small enough to store with it."""

import struct
from dataclasses import dataclass
from enum import IntEnum


class Clue(IntEnum):
    """The families of signals, as a reader sees them. The numbers are stored, so never reuse one."""

    WORDS = 0
    TITLES = 1
    TEXTS = 2
    NAMES = 3
    SPELLING = 5
    WORDNET = 6
    MEANING = 7
    URLS = 8
    RELATED_LINKS = 9
    SHARED_LINKS = 10
    TIME = 11
    SOURCE = 12
    GENRE = 13
    CONTEXT = 14
    DEVELOPMENT = 15


@dataclass(frozen=True, slots=True)
class Evidence:
    """`start` and the contributions add up to the score: in log-odds, or as it stands if `published`."""

    published: bool
    start: float
    item_part: float
    link_part: float  # NaN where the links say nothing
    clues: tuple[tuple[Clue, float, float], ...]  # each with its value and its contribution
    words: tuple[int, ...] = ()  # keys of the shared terms that counted, heaviest first
    names: tuple[int, ...] = ()
    concepts: tuple[int, ...] = ()  # where the neighbourhoods of two different words met
    addresses: tuple[int, ...] = ()


_HEADER = struct.Struct("<?3e5B")
_CLUE = struct.Struct("<B2e")


def pack_evidence(evidence: Evidence) -> bytes:
    lists = (evidence.words, evidence.names, evidence.concepts, evidence.addresses)
    figures = (evidence.start, evidence.item_part, evidence.link_part)
    keys = [key for keys in lists for key in keys]
    return b"".join(
        (
            _HEADER.pack(evidence.published, *figures, len(evidence.clues), *map(len, lists)),
            *(_CLUE.pack(*clue) for clue in evidence.clues),
            struct.pack(f"<{len(keys)}I", *keys),
        )
    )


def unpack_evidence(data: bytes) -> Evidence:
    published, start, item_part, link_part, count, *lengths = _HEADER.unpack_from(data)
    at = _HEADER.size + count * _CLUE.size
    clues = tuple((Clue(clue), a, b) for clue, a, b in _CLUE.iter_unpack(data[_HEADER.size : at]))
    lists = []
    for length in lengths:
        lists.append(struct.unpack_from(f"<{length}I", data, at))
        at += 4 * length
    return Evidence(published, start, item_part, link_part, clues, *lists)
