"""What the words of a text stand for, in a reader's profile."""

from collections.abc import Sequence
from sys import intern

from aggregator.grouping.text.languages import ENGLISH, UNLISTED, detect, frequency
from aggregator.grouping.text.terms import term_of, tokens

_TITLE_LENGTH = 300
_COMMONPLACE = 58  # the frequency of a word that says nothing of a subject

Reading = list[tuple[str, str, float]]  # each telling word, its concept and its rarity


def read_items(items: Sequence[tuple[str, str]]) -> list[list[Reading]]:
    """For each item, its title and its summary."""
    read = []
    for title, summary in items:
        parts = [_words(title[:_TITLE_LENGTH]), _words(summary)]
        language = detect(parts[0] + parts[1])
        read.append([_read(words, language) for words in parts])
    return read


def concepts_in(groups: Sequence[Sequence[str]]) -> list[list[list[str]]]:
    """For each group of headlines, the concepts of each. Thousands take one call, and little memory."""
    read = (read_items([(title, "") for title in group]) for group in groups)
    return [[[intern(concept) for _, concept, _ in title] for title, _ in group] for group in read]


def read_phrase(phrase: str) -> tuple[list[str], list[Reading]]:
    """Its words, and what they mean in English and in the language that they look like."""
    words = _words(phrase)
    return words, [_read(words, ENGLISH), _read(words, detect(words))]


def _words(text: str) -> list[str]:
    return [word.lower() for word in tokens(text)]


def _read(words: list[str], language: int) -> Reading:
    found = []
    for word in words:
        term = term_of(word, language)
        if term and not term.is_number:
            concept = f"#{term.concepts[0]}" if term.concepts else term.stem
            rarity = max(_COMMONPLACE - frequency(word, language), 1)
            found.append((word, concept, rarity / (_COMMONPLACE - UNLISTED)))
    return found
