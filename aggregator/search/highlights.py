"""Showing where a query's words are. The result is plain text in pieces, for a page to escape."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from aggregator.search.query import Query
from aggregator.search.terms import pattern_for
from aggregator.search.words import fold

PASSAGE_LENGTH = 240
LEAD_IN = 60
MAX_TEXT_LENGTH = 50_000
_STRETCH = 1000


class Piece(NamedTuple):
    text: str
    found: bool


class Highlighter:
    def __init__(self, query: Query) -> None:
        self._pattern = pattern_for(term for choices in query.required for term in choices)

    def whole(self, text: str) -> list[Piece]:
        text = unicodedata.normalize("NFC", text)
        pieces, done = [], 0
        for start, end in self._spans(text):
            pieces += [Piece(text[done:start], False), Piece(text[max(start, done) : end], True)]
            done = end
        return [piece for piece in (*pieces, Piece(text[done:], False)) if piece.text]

    def passage(self, text: str) -> list[Piece]:
        """A few lines around the first match, or else the opening."""
        text = unicodedata.normalize("NFC", text[:MAX_TEXT_LENGTH]).replace("\n", " ")
        found = self._first_match(text)
        start = 0
        if found > PASSAGE_LENGTH // 2:
            start = text.find(" ", found - LEAD_IN, found) + 1 or found - LEAD_IN
        end = start + PASSAGE_LENGTH
        if end < len(text) and (space := text.rfind(" ", end - 30, end)) > 0:
            end = space
        passage = text[start:end].rstrip(".,;:") + "…" if end < len(text) else text[start:]
        return self.whole("…" + passage if start else passage)

    def _first_match(self, text: str) -> int:
        # A stretch at a time, since placing a match folds all that comes before it several times.
        for offset in range(0, len(text), _STRETCH):
            for start, _ in self._spans(text[offset : offset + _STRETCH + PASSAGE_LENGTH]):
                if start or not offset:  # else it may be the tail of a word
                    return offset + start
        return 0

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        folded = fold(text)
        places = range(len(text) + 1)

        def folded_place(place: int) -> int:
            return len(fold(text[:place]))

        for match in self._pattern.finditer(folded):
            if len(folded) == len(text):
                yield match.span()
            else:  # folding has moved the letters
                start = bisect_right(places, match.start(), key=folded_place) - 1
                yield start, bisect_left(places, match.end(), key=folded_place)
