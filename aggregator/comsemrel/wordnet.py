"""WordNet 3.0: lemmas, base forms and the relations between concepts."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from aggregator.comsemrel.tables import IntegerLists, SortedStrings, Strings, read_integers

DATA_FILE = Path(__file__).parent / "data" / "wordnet.zip"
RELATION_BITS = 3  # a stored edge is its target, then its relation's position in this many bits


class PartOfSpeech(StrEnum):
    NOUN = "noun"
    VERB = "verb"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"


class Relation(StrEnum):
    IS_A = "is a"
    INSTANCE_OF = "instance of"
    PART_OF = "part of"
    MEMBER_OF = "member of"
    SUBSTANCE_OF = "substance of"
    PERTAINS_TO = "pertains to"
    DERIVED = "shares a root with"


class Edge(NamedTuple):
    source: int
    relation: Relation
    target: int


UPWARD = frozenset(Relation) - {Relation.PERTAINS_TO, Relation.DERIVED}

_PARTS = tuple(PartOfSpeech)
_RELATIONS = tuple(Relation)
# WordNet's rules of detachment: an ending, and what replaces it.
_ENDINGS = {
    PartOfSpeech.NOUN: (
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"),
        ("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y"),
    ),
    PartOfSpeech.VERB: (
        ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
    ),
    PartOfSpeech.ADJECTIVE: (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    PartOfSpeech.ADVERB: (),
}  # fmt: skip


class WordNet:
    """Read-only, so safe to share between threads. Words are lower case, with spaces inside phrases."""

    def __init__(self) -> None:
        with ZipFile(DATA_FILE) as archive:
            self._part_starts = read_integers(archive, "parts")
            self._lemmas = SortedStrings(archive, "lemmas")
            self._senses = IntegerLists(archive, "senses")
            self._exceptions: dict[str, list[str]] = {}  # by "part:form"
            for row in Strings(archive, "exceptions"):
                form, _, base = row.rpartition(":")
                self._exceptions.setdefault(form, []).append(base)
            self._names = Strings(archive, "names")
            self._edges = IntegerLists(archive, "edges")
        bounds = pairwise([*self._part_starts, len(self._names)])
        self._concepts = {part: range(*ends) for part, ends in zip(_PARTS, bounds, strict=False)}

    def senses(self, word: str, part: PartOfSpeech | None = None) -> list[int]:
        """Every concept the word can mean: nouns, verbs, adjectives, adverbs, each most frequent first."""
        found = (
            sense
            for each in ([part] if part else _PARTS)
            for form in self._forms(word, each)
            for sense in self._lemma_senses(form, each)
        )
        return list(dict.fromkeys(found))

    def first_sense(self, word: str) -> int | None:
        for part in _PARTS:
            for form in self._forms(word, part):
                if senses := self._lemma_senses(form, part):
                    return senses[0]
        return None

    def base_forms(self, word: str, part: PartOfSpeech) -> list[str]:
        """The lemmas that the word may be a form of: "dies" gives "die", and "geese" "goose"."""
        return [form for form in dict.fromkeys(self._forms(word, part)) if self._lemma_senses(form, part)]

    def lemmas(self) -> Iterator[str]:
        """Every word and phrase, in alphabetical order."""
        return iter(self._lemmas)

    def name(self, concept: int) -> str:
        """The concept's first synonym, with WordNet's own capitals."""
        return self._names[concept]

    def part_of_speech(self, concept: int) -> PartOfSpeech:
        return _PARTS[bisect_right(self._part_starts, concept) - 1]

    def edges(self, concept: int) -> list[Edge]:
        """Edges that leave the concept: the upward ones, pertainyms and derivations."""
        mask = (1 << RELATION_BITS) - 1
        return [
            Edge(concept, _RELATIONS[edge & mask], edge >> RELATION_BITS) for edge in self._edges[concept]
        ]

    def _lemma_senses(self, lemma: str, part: PartOfSpeech) -> list[int]:
        row = self._lemmas.find(lemma)
        if row is None:
            return []
        concepts = self._concepts[part]
        return [sense for sense in self._senses[row] if sense in concepts]

    def _forms(self, word: str, part: PartOfSpeech) -> Iterator[str]:
        yield word
        if irregular := self._exceptions.get(f"{part}:{word}"):
            yield from irregular
        elif part is not PartOfSpeech.NOUN or (len(word) > 2 and not word.endswith("ss")):
            for ending, replacement in _ENDINGS[part]:
                if word.endswith(ending):
                    yield word.removesuffix(ending) + replacement


@cache
def load_wordnet() -> WordNet:
    """The shipped WordNet, read on first use."""
    return WordNet()
