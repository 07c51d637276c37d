"""A word or phrase to look for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from aggregator.search.words import GAP, LETTER, words_of

MAX_WORD_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Term:
    words: tuple[str, ...]  # folded, and next to each other in this order
    is_prefix: bool = False  # the last word may go on
    in_title: bool = False


def terms_for(text: str, *, exact: bool, in_title: bool = False) -> list[Term]:
    """The alternatives that count as `text`; none if it has no words.

    A final `*` allows any ending. Unless `exact`, the last word may be singular or plural.
    """
    words = words_of(text)
    if not words:
        return []
    *first, last = (word[:MAX_WORD_LENGTH] for word in words)
    is_prefix = text.endswith("*") or len(words[-1]) > MAX_WORD_LENGTH
    endings = [last] if exact or is_prefix else [last, *_other_number(last)]
    return [Term((*first, ending), is_prefix, in_title) for ending in endings]


def pattern_for(terms: Iterable[Term]) -> re.Pattern[str]:
    """Finds any of the terms in folded text."""
    longest_first = sorted(terms, key=lambda term: -len(term.words))
    return re.compile("|".join(map(_expression, longest_first)) or "(?!)")


def _expression(term: Term) -> str:
    first, *rest = map(re.escape, term.words)
    # Looking behind only after the word lets the search skip ahead to it.
    start = f"{first}(?<!{LETTER}{first})"
    return f"{GAP}+".join([start, *rest]) + (f"{LETTER}*" if term.is_prefix else f"(?!{LETTER})")


def _other_number(word: str) -> list[str]:
    """Regular English plurals, both ways. A form that is no word merely matches nothing."""
    if len(word) < 3 or not (word.isascii() and word.isalpha()) or word in ("new", "news"):
        return []
    if word.endswith("ies"):
        return [word[:-1], word[:-3] + "y"]
    if word.endswith(("sses", "xes", "ches", "shes", "uses")) and len(word) > 4:
        return [word[:-1], word[:-2]]
    if word.endswith(("ss", "us", "x", "ch", "sh")):
        return [word + "es"]
    if word.endswith("s"):
        return [word[:-1]] if len(word) > 3 else []
    return [word[:-1] + "ies"] if word[-1] == "y" and word[-2] not in "aeou" else [word + "s"]
