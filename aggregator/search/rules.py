"""Rules, and telling whether an item meets one."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from aggregator.errors import InputError
from aggregator.search.expressions import read_expression
from aggregator.search.terms import pattern_for, terms_for
from aggregator.search.words import fold

MAX_PATTERN_LENGTH = 2000
MAX_TEXT_LENGTH = 50_000
_MAX_REGEX_STEPS = 10_000


class Field(StrEnum):
    TITLE = "title"
    TEXT = "text"  # the title too
    AUTHOR = "author"
    CATEGORY = "category"  # any of those that its publisher gave it
    URL = "url"
    DETAILS = "details"  # its title, author, categories or link
    FEED = "feed"  # its name or its address


class Action(StrEnum):
    MUTE = "mute"
    READ = "read"
    STAR = "star"
    TAG = "tag"
    SEND = "send"


@dataclass(frozen=True, slots=True)
class Condition:
    field: Field
    pattern: str  # words and phrases with commas between them, or a regular expression
    is_regex: bool = False
    negated: bool = False
    subscription_id: int | None = None  # None: in every feed


@dataclass(frozen=True, slots=True)
class Rule:
    condition: Condition
    action: Action
    tag: str = ""
    id: int = 0  # 0 until it is stored
    problem: str = ""  # why it was switched off
    destination_id: int | None = None  # where it sends


class SlowRuleError(InputError):
    def __init__(self) -> None:
        super().__init__("This pattern takes too long to check. Make it simpler, with smaller repeat counts.")


@lru_cache(maxsize=256)
def finder(pattern: str, is_regex: bool) -> Callable[[str], bool]:
    """A test of whether a text holds the pattern, in any case. Raises InputError if it is unusable."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise InputError(
            f"A pattern can have up to {MAX_PATTERN_LENGTH} characters. Split it into two rules."
        )
    if not pattern.strip() or "\0" in pattern:
        raise InputError("Say what the rule should look for.")
    return _regex_finder(pattern) if is_regex else _word_finder(pattern)


def _word_finder(pattern: str) -> Callable[[str], bool]:
    phrases = map(str.strip, pattern.translate(str.maketrans("\n，、“”", ',,,""')).split(","))
    terms = [term for phrase in phrases for term in terms_for(phrase, exact=phrase.startswith('"'))]
    if not terms:
        raise InputError(
            "There are no words in this pattern. To match punctuation, use a regular expression."
        )
    words = pattern_for(terms)
    return lambda text: words.search(fold(text[:MAX_TEXT_LENGTH])) is not None


def _regex_finder(pattern: str) -> Callable[[str], bool]:
    expression = read_expression(pattern)
    if expression.steps > _MAX_REGEX_STEPS:
        raise SlowRuleError
    is_in = expression.compile()
    return lambda text: is_in(text[:MAX_TEXT_LENGTH])
