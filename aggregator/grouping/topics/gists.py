"""The little of an item's profile that topics need, small enough to read a week of for every poll."""

import re
import struct
from functools import lru_cache

import numpy as np

from aggregator.grouping.text.languages import key_of
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.text.terms import RECORD

# Raise this with any change to what a gist holds, or to how a profile's terms are found.
VERSION = 1
HEADER = np.dtype([("version", "u1"), ("language", "u1"), ("genre", "u1")])
TERM = np.dtype([("key", "<u4"), ("root", "<u4"), ("frequency", "u1"), ("seen", "u1"), ("position", "u1")])

_ROOT_LETTERS = 4
_ALIKE = str.maketrans("wkyjłz", "vciils")
_DOUBLED = re.compile(r"(.)\1+")


@lru_cache(1 << 15)
def _root(stem: str) -> int:
    """Roughly how a word begins. Stemmers keep apart Rosja and rosyjski, or Wenezuela and Venezuela."""
    if not stem[0].isdigit():
        stem = _DOUBLED.sub(r"\1", stem.translate(_ALIKE))[:_ROOT_LETTERS]
    return key_of(stem)


def gist_of(profile: Profile) -> bytes:
    words = np.frombuffer(profile.words, RECORD)
    terms = np.empty(len(words), TERM)
    terms["key"], terms["frequency"] = words["key"], words["frequency"]
    terms["root"] = list(map(_root, profile.stems.decode().split(" ")[:-1]))
    terms["seen"] = np.frombuffer(profile.seen, np.uint8)
    terms["position"] = np.frombuffer(profile.positions, np.uint8)
    return struct.pack("3B", VERSION, profile.language, profile.genre) + terms.tobytes()


def is_current(gist: bytes | None) -> bool:
    return gist is not None and gist[0] == VERSION
