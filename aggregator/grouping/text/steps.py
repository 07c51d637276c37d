"""The steps by which an affair moves on: an arrest, a verdict, a launch. Each is news in itself."""

import tomllib
from collections.abc import Sequence
from enum import IntFlag, auto
from functools import cache
from itertools import compress
from pathlib import Path

from aggregator.grouping.text.languages import LANGUAGES
from aggregator.grouping.text.terms import BREAKS

WORDS_FILE = Path(__file__).parents[1] / "data" / "steps.toml"


class Step(IntFlag):
    NONE = 0
    # Not steps, but the wait for one.
    AWAITED = auto()
    IMMINENT = auto()
    BEGUN = auto()

    ARREST = auto()
    CHARGE = auto()
    PLEA = auto()
    VERDICT = auto()
    SENTENCE = auto()
    APPEAL = auto()
    LAWSUIT = auto()
    INQUIRY = auto()
    DEATH = auto()
    FINDING = auto()
    FREEING = auto()
    DEPARTURE = auto()
    END = auto()
    REPAIR = auto()
    SETBACK = auto()
    REVERSAL = auto()
    APPROVAL = auto()
    SIGNING = auto()
    REFUSAL = auto()
    DENIAL = auto()
    APOLOGY = auto()
    CLAIM = auto()
    RECALL = auto()
    BAN = auto()
    BANKRUPTCY = auto()
    RESULT = auto()
    LAUNCH = auto()
    DEAL = auto()
    IMPACT = auto()

    # Not steps either, but each other's opposite.
    RISE = auto()
    FALL = auto()


NOT_YET = (Step.AWAITED | Step.IMMINENT).value
DIRECTIONS = (Step.RISE | Step.FALL).value
TAKEN = ~(NOT_YET | DIRECTIONS | Step.BEGUN.value)
# Outlets use these words loosely, so they mark a development only after a report that awaited one.
LOOSELY_WORDED = (Step.RESULT | Step.LAUNCH | Step.DEAL | Step.IMPACT).value


class _Vocabulary:
    """One language's words and phrases, each with the steps that it reports and those that it mentions."""

    def __init__(self, by_step: dict[str, str]) -> None:
        self.hedges = frozenset(by_step.pop("hedges", "").split())
        self.reporting: dict[str, int] = {}
        self.mentioning: dict[str, int] = {}
        for name, words in by_step.items():
            reports, _, hints = words.partition("|")
            for table, listed in ((self.reporting, reports), (self.mentioning, f"{reports} {hints}")):
                for word in listed.split():
                    table[word] = table.get(word, 0) | Step[name.upper()].value
        self._openings = {phrase.partition("_")[0] for phrase in self.mentioning} | self.hedges | BREAKS

    def read(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        """The words and phrases that matter here, each with the word before it."""
        words = ["", *[token if token == "May" else token.lower() for token in tokens], ""]
        found, phrase_end = [], 0
        for at, word in compress(enumerate(words), map(self._openings.__contains__, words)):
            if (phrase := f"{word}_{words[at + 1]}") in self.mentioning:
                found.append((phrase, words[at - 1]))
                phrase_end = at + 1
            elif at != phrase_end:
                found.append((word, words[at - 1]))
        return found


@cache
def _vocabularies() -> dict[int, _Vocabulary]:
    by_language = tomllib.loads(WORDS_FILE.read_text(encoding="utf-8"))
    return {LANGUAGES.index(code): _Vocabulary(by_step) for code, by_step in by_language.items()}


def steps_of(title: Sequence[str], text: Sequence[str], language: int) -> tuple[int, int]:
    """From tokens: the steps that the title reports, or else its wait, and all that the item knows of."""
    if (vocabulary := _vocabularies().get(language)) is None:
        return 0, 0
    reported = known = 0
    for word, previous in vocabulary.read(title):
        steps, hints = vocabulary.reporting.get(word, 0), vocabulary.mentioning.get(word, 0)
        if steps & NOT_YET or (hints and previous == "to"):  # what follows has not happened
            reported |= 0 if reported & TAKEN else steps & NOT_YET or Step.AWAITED.value
            break
        reported, known = reported | steps, known | hints
    sentence = 0
    for word, _ in vocabulary.read([*text, "."]):
        if word in BREAKS:
            known, sentence = known if sentence & NOT_YET else known | sentence, 0
        else:
            sentence |= NOT_YET if word in vocabulary.hedges else vocabulary.mentioning.get(word, 0)
    return reported, known
