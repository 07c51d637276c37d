"""ComSemRel as published (ε = 1, d = 0), as a grouping method."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from aggregator.comsemrel import ConceptSet, compare_concepts, concept_set, text_words, url_words
from aggregator.grouping.evidence import Clue, Evidence, pack_evidence
from aggregator.grouping.linkage import THRESHOLDS
from aggregator.grouping.scoring.bags import Bags, Ints, records
from aggregator.grouping.scoring.candidates import Index, distinct
from aggregator.grouping.text.languages import key_of
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.text.terms import term_of
from aggregator.values import Pair, PairKind, Strictness

_SHARES = {Clue.TITLES: 0.25, Clue.TEXTS: 0.25, Clue.URLS: 0.5}
_BALANCED_AT = 0.3
_LEAST_WITHOUT_ENCLOSURE = 0.15
_MOST_COMPARED = 40
_MOST_KEYS = 8
_ENTRY = np.dtype([("key", "<u4"), ("weight", "<f4")])

Fields = tuple[ConceptSet, ConceptSet, ConceptSet]


@lru_cache(4096)
def _read(title: str, text: str, url: str) -> tuple[Fields, bytes]:
    """The fields' concepts, and a vector whose product with another is their ComSemRel at ε = 0."""
    fields = concept_set(text_words(title)), concept_set(text_words(text)), concept_set(url_words(url))
    entries = [
        (key_of(f"{clue} {concept}"), (share / len(concepts)) ** 0.5)
        for (clue, share), concepts in zip(_SHARES.items(), fields, strict=True)
        for concept in concepts
    ]
    return fields, np.array(entries, _ENTRY).tobytes()


def published_pairs(profiles: Sequence[Profile], new: Ints) -> Iterator[Pair]:
    read = [_read(profile.title, profile.text or "", profile.url) for profile in profiles]
    rows, entries = records([vector for _, vector in read], _ENTRY)
    bags, kept = Bags.of(len(profiles), rows, entries["key"])
    hours = np.array([profile.published.timestamp() for profile in profiles]) / 3600
    index = Index(bags.matrix(entries["weight"][kept]), hours)
    for ends in zip(*distinct(index.near(new, _LEAST_WITHOUT_ENCLOSURE, _MOST_COMPARED)), strict=True):
        a, b = sorted(ends, key=lambda row: profiles[row].id)
        evidence = _compare(read[a][0], read[b][0], profiles[a].language)
        measure = (evidence.item_part + evidence.link_part) / 2
        # Stretched so that the strictness settings mean the same for every method.
        score = np.interp(measure, (0, _BALANCED_AT, 1), (0, THRESHOLDS[Strictness.BALANCED], 1))
        yield Pair(profiles[a].id, profiles[b].id, PairKind.REPORT, float(score), pack_evidence(evidence))


def _compare(first: Fields, second: Fields, language: int) -> Evidence:
    title, text, url = scores = [compare_concepts(a, b).score for a, b in zip(first, second, strict=True)]
    words: dict[int, None] = {}
    synonyms: dict[int, None] = {}
    for ours, theirs in zip(first, second, strict=True):
        for concept, word in ours.items():
            if concept in theirs and (term := term_of(word, language)):
                words[term.key] = None
                if isinstance(concept, int) and theirs[concept] != word:
                    synonyms[concept] = None
    clues = tuple(
        (clue, score, share * score) for (clue, share), score in zip(_SHARES.items(), scores, strict=True)
    )
    return Evidence(
        True, 0, (title + text) / 2, url, clues, (*words,)[:_MOST_KEYS], (), (*synonyms,)[:_MOST_KEYS]
    )
