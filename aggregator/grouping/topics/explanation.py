"""The words that run through a topic's stories."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from aggregator.grouping.documents import Document
from aggregator.grouping.text.languages import frequency
from aggregator.grouping.text.profiles import fields, language_of
from aggregator.grouping.text.terms import term_of

_EVERYDAY = 58  # ten times the Zipf frequency of a word that tells nothing
_MOST_WORDS, _MOST_OF_A_STORY = 5, 3
_LEAST_SHARE = 0.2  # of the most telling word's weight

Phrase = tuple[int, ...]  # the keys of a word, or of a name's two words


def common_ground(documents: Sequence[Document]) -> tuple[list[str], dict[int, list[str]]]:
    """The most telling words that several documents have, and by document those that it shares."""
    spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
    holders: dict[Phrase, dict[int, float]] = defaultdict(dict)
    for document in documents:
        for phrase, written, weight in _phrases(document):
            spellings[phrase][written] += 1
            holders[phrase].setdefault(document.id, weight)
    weights = {
        phrase: sum(found.values()) * (1 - 1 / len(found))
        for phrase, found in holders.items()
        if len(found) > 1
    }
    shared = sorted(weights, key=lambda phrase: -weights[phrase])

    def best(phrases: list[Phrase], most: int) -> list[str]:
        chosen: list[Phrase] = []
        for phrase in phrases:
            is_telling = weights[phrase] > _LEAST_SHARE * weights[phrases[0]]
            if is_telling and len(chosen) < most and all(set(phrase).isdisjoint(each) for each in chosen):
                chosen.append(phrase)
        return [spellings[phrase].most_common(1)[0][0] for phrase in chosen]

    return best(shared, _MOST_WORDS), {
        each.id: best([phrase for phrase in shared if each.id in holders[phrase]], _MOST_OF_A_STORY)
        for each in documents
    }


def _phrases(document: Document) -> list[tuple[Phrase, str, float]]:
    title, text, _ = fields(document)
    language = language_of(title, text)
    found: list[tuple[Phrase, str, float]] = []
    for words, prominence in ((title, 1.5), (text, 1)):
        read = [
            (word, term, prominence * max(_EVERYDAY - frequency(word.lower(), language), 0))
            for word in words
            for term in [term_of(word, language)]
        ]
        found += [((term.key,), word, weight) for word, term, weight in read if term and not term.is_number]
        # In A Title Like This, capitals tell of no name.
        if any(word.islower() and len(word) > 4 for word in words):
            for (a, first, ours), (b, second, theirs) in pairwise(read):
                if first and second and a[0].isupper() and b[0].isupper():
                    found.append(((first.key, second.key), f"{a} {b}", ours + theirs))
    return found
