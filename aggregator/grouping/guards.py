"""Items that look alike and are never one story."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from typing import Protocol

from aggregator.grouping.text.headlines import Headline, Marks, read_headline
from aggregator.grouping.urls import canonical_url, is_home_page, may_be_section

_RECURS_AFTER = timedelta(hours=11)
_LABEL_WORDS = 4  # a title this short names a slot in the schedule, not an event
_MAX_NAME_WORDS = 4
_RESPELLED = 0.91  # above "Austria" to "Australia", or "North Carolina" to "South Carolina"
_PREPOSITIONS = "for in at near of on to with from vs v against für bei pour à en para em в во для في"
_BEFORE_NAME = frozenset(_PREPOSITIONS.split())
_INFLECTED = 0.75  # "crew" to "crews"
# Words that name a kind of post, and say nothing of what it is about.
_STOCK = """a an the my our this s of for from to in and new daily weekly monthly today week weekend month
year morning evening good hello world welcome open thread discussion letters editor editorial corrections
links reading list notes news newsletter digest briefing roundup recap review update updates status report
untitled photo photos picture pictures quote day cartoon crossword horoscope weather release released
version v changelog nightly stable build beta alpha rc leserbriefe wochenrückblick editoriale éditorial"""
_STOCK_WORDS = frozenset(_STOCK.split())


class Titled(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def published(self) -> datetime: ...
    @property
    def title(self) -> str: ...
    @property
    def url(self) -> str: ...


def veto(first: Titled, second: Titled) -> str | None:
    """Why two items cannot be reports of one event, or None if they can."""
    if reason := copy_veto(first, second):
        return reason
    a, b = read_headline(first.title), read_headline(second.title)
    if _names_no_subject(a) and _names_no_subject(b):
        return "Neither title says what it is about."
    if first.source == second.source and _fill_one_form(a, b):
        return "Their feed's titles follow one pattern with different words."
    return None


def copy_veto(first: Titled, second: Titled) -> str | None:
    """The guards that hold even for two items with one text."""
    a, b = read_headline(first.title), read_headline(second.title)
    one_source = first.source == second.source
    if reason := edition_veto(first, second):
        return reason
    if a.words and first.title.casefold() == second.title.casefold():
        return (
            "Their feed uses this title again and again."
            if one_source and _recurs(first, second, a)
            else None
        )
    if _differ_in_name(a, b, one_source):
        return "Their titles follow one pattern with different names."
    if _likeness(a, b) < 0.5 and _link_one_home_page(first, second):
        return "They link to one home page, not to one article."
    return None


def edition_veto(first: Titled, second: Titled) -> str | None:
    """The guards that hold even for two items at one address, since a page can be reused."""
    a, b = read_headline(first.title), read_headline(second.title)
    if any(_conflicts(a.serials, b.serials)):
        return "They are different episodes, issues or versions."
    if _differ_in_version(a, b) or (first.source == second.source and _differ_in_number(a, b)):
        return "Their titles differ by a number."
    if _likeness(a, b) >= 0.6 and any(_conflicts(a.dates, b.dates)):
        return "They are editions for different dates."
    return None


def _likeness(a: Headline, b: Headline) -> float:
    either = a.wording | b.wording
    return len(a.wording & b.wording) / len(either) if either else 1.0


def _conflicts(first: Marks, second: Marks) -> Iterator[tuple[str, str]]:
    """Pairs of values for one label, where each title has a value that the other lacks."""
    for label, value in first - second:
        for other_label, other_value in second - first:
            if label == other_label:
                yield value, other_value


def _differ_in_version(a: Headline, b: Headline) -> bool:
    # A report of "Quill 4" may well be about Quill 4.1.
    return any(
        a.wording == b.wording or not (x.startswith(f"{y}.") or y.startswith(f"{x}."))
        for x, y in _conflicts(a.versions, b.versions)
    )


def _differ_in_number(a: Headline, b: Headline) -> bool:
    if len(a.words) != len(b.words) or a.wording != b.wording:
        return False
    changed = [
        at
        for at, (x, y) in enumerate(zip(a.words, b.words, strict=True))
        if x.removesuffix(".0") != y.removesuffix(".0")
    ]
    return any(a.words[at][0].isdigit() and b.words[at][0].isdigit() and not a.is_count(at) for at in changed)


def _recurs(first: Titled, second: Titled, headline: Headline) -> bool:
    address = canonical_url(first.url)
    if (
        address
        and address == canonical_url(second.url)
        and not (is_home_page(address) or may_be_section(address))
    ):
        return False
    return len(headline.words) <= _LABEL_WORDS or abs(first.published - second.published) >= _RECURS_AFTER


def _link_one_home_page(first: Titled, second: Titled) -> bool:
    if first.url.count("/") > 4 or second.url.count("/") > 4:  # spares most pairs the parsing
        return False
    address = canonical_url(first.url)
    return is_home_page(address) and address == canonical_url(second.url)


def _differ_in_name(a: Headline, b: Headline, one_source: bool) -> bool:
    start = _common_start(a.words, b.words)
    end = _common_start(a.words[start:][::-1], b.words[start:][::-1])
    if start + end < 2:
        return False
    x, y = a.tokens[start : len(a.tokens) - end], b.tokens[start : len(b.tokens) - end]
    if not x or not y or {*x} <= {*y} or {*y} <= {*x}:
        return False
    if start == 0 and len(x) != len(y) and (a.kicker or b.kicker):
        return False  # the label before the colon was reworded
    if _is_name(x) and _is_name(y) and start + end >= min(len(x), len(y)):
        if SequenceMatcher(None, " ".join(min(x, y)), " ".join(max(x, y))).ratio() > _RESPELLED:
            return False
        # Two outlets may call one actor "Paris" and "France"; a form's blank follows "for" or "in".
        return one_source or (start > 0 and a.words[start - 1] in _BEFORE_NAME and not _abbreviates(x, y))
    return (
        one_source and start >= 2 and _likeness(a, b) >= 0.45 and _has_own_name(a, b) and _has_own_name(b, a)
    )


def _names_no_subject(headline: Headline) -> bool:
    return bool(headline.words) and headline.wording <= _STOCK_WORDS


def _fill_one_form(a: Headline, b: Headline) -> bool:
    """Whether the titles are the same word for word, but for a blank or two that each fills its own way."""
    if len({*a.words} & {*b.words}) < max(len({*a.words}), len({*b.words}), 4) / 2:
        return False
    a, b = sorted((a, b), key=lambda headline: headline.words)  # difflib is not symmetric
    steps = SequenceMatcher(None, a.words, b.words).get_opcodes()
    changes = [(i, a.words[i:j], b.words[k:n]) for kind, i, j, k, n in steps if kind != "equal"]
    if len(changes) > 2 or not all(0 < len(z) <= _MAX_NAME_WORDS for _, x, y in changes for z in (x, y)):
        return False  # reworded
    return any(
        _are_rivals(a.wording.intersection(x) - b.wording, b.wording.intersection(y) - a.wording)
        for start, x, y in changes
        if start or not (_is_kicker(x, a) or _is_kicker(y, b))
    )


def _is_kicker(opening: tuple[str, ...], headline: Headline) -> bool:
    """A label before a title that stands without it. Editors change these freely."""
    return 0 < headline.kicker <= len(opening) and len(headline.words) - headline.kicker > _LABEL_WORDS


def _are_rivals(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    respelled = (SequenceMatcher(None, x, y).ratio() >= _INFLECTED for x in ours for y in theirs)
    return bool(ours and theirs) and not any(respelled)


def _common_start(a: tuple[str, ...], b: tuple[str, ...]) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _is_name(tokens: tuple[str, ...]) -> bool:
    """Capitalised at both ends, or in a script without capitals."""
    return len(tokens) <= _MAX_NAME_WORDS and not any(
        t.islower() or t[0].isdigit() for t in (tokens[0], tokens[-1])
    )


def _has_own_name(own: Headline, other: Headline) -> bool:
    pairs = zip(own.tokens, own.words, strict=True)
    return not own.title_case and any(token[0].isupper() and word not in other.words for token, word in pairs)


def _abbreviates(x: tuple[str, ...], y: tuple[str, ...]) -> bool:
    short, long = sorted((x, y), key=lambda tokens: len("".join(tokens)))
    letters, full = ("".join(tokens).replace("-", "").casefold() for tokens in (short, long))
    return full.startswith(letters) or letters == "".join(token[0] for token in long).casefold()
