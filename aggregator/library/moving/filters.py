"""Other readers' filters as rules. One that could hide more here than it did there is not run."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from aggregator.search.rules import Action, Condition, Field, Rule

_MINIFLUX_FIELDS = {
    "EntryTitle": Field.TITLE,
    "EntryURL": Field.URL,
    "EntryAuthor": Field.AUTHOR,
    "EntryTag": Field.CATEGORY,
    "EntryContent": Field.TEXT,
}
_FRESHRSS_FIELDS = {
    "": Field.TEXT,
    "intext:": Field.TEXT,
    "intitle:": Field.TITLE,
    "inurl:": Field.URL,
    "author:": Field.AUTHOR,
    "#": Field.CATEGORY,
}
_FRESHRSS_TERM = re.compile(
    r"""(?P<negated>[-!]?)(?P<field>[a-z]+:|#|)"""
    r"""(?:/(?P<regex>(?:\\.|[^\\/])+)/(?P<flags>[im]*)|"(?P<double>[^"]+)"|'(?P<single>[^']+)'"""
    r"""|(?P<word>[^\s"'():/][^\s"():]*))"""
)
_TO_BE_CHECKED = (
    "Miniflux also kept items for other reasons than this one, so this rule could hide more. "
    "Check what it matches, and save it to switch it on."
)


@dataclass(slots=True)
class Filters:
    rules: list[Rule] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # as they were written


def miniflux_block_filters(text: str) -> Filters:
    """Lines of `Field=pattern`, of which any one blocks."""
    patterns, left_out = _by_miniflux_field(text)
    return Filters([_rule(name, each, Action.MUTE) for name, each in patterns.items()], left_out)


def miniflux_keep_filters(text: str) -> Filters:
    """Any one line keeps an item. A rule looks at one field, so they must all name the same."""
    patterns, left_out = _by_miniflux_field(text)
    if left_out or len(patterns) > 1:
        return Filters(left_out=_lines(text))
    return Filters([_rule(name, each, Action.MUTE, negated=True) for name, each in patterns.items()])


def miniflux_blocklist(pattern: str) -> Filters:
    return Filters([_rule(Field.DETAILS, [_minding_case(pattern)], Action.MUTE)])


def miniflux_keeplist(pattern: str) -> Filters:
    return Filters([_rule(Field.DETAILS, [_minding_case(pattern)], Action.MUTE, negated=True)])


def switched_off(filters: Filters) -> Filters:
    return Filters([replace(rule, problem=_TO_BE_CHECKED) for rule in filters.rules], filters.left_out)


def freshrss_filters(text: str) -> Filters:
    """Searches, one a line, that mark items read. A rule cannot ask for two things at once."""
    found, wanted = Filters(), defaultdict(list)
    for line in _lines(text):
        matches = [_FRESHRSS_TERM.fullmatch(part.strip()) for part in line.split(" OR ")]
        terms = [term for term in matches if term and term["field"] in _FRESHRSS_FIELDS]
        if len(terms) < len(matches):
            found.left_out.append(line)
            continue
        for term in terms:
            name, pattern = _FRESHRSS_FIELDS[term["field"]], _freshrss_pattern(term)
            if term["negated"]:
                found.rules.append(_rule(name, [pattern], Action.READ, negated=True))
            else:
                wanted[name].append(pattern)
    found.rules += [_rule(name, each, Action.READ) for name, each in wanted.items()]
    return found


def _freshrss_pattern(term: re.Match[str]) -> str:
    if term["regex"]:
        pattern = f"(?m){term['regex']}" if "m" in term["flags"] else term["regex"]
        return pattern if "i" in term["flags"] else _minding_case(pattern)
    words = re.escape(term["double"] or term["single"] or term["word"]).replace("\\ ", " ")
    return f"^{words}$" if term["field"] == "#" else words


def _by_miniflux_field(text: str) -> tuple[dict[Field, list[str]], list[str]]:
    patterns, left_out = defaultdict(list), []
    for line in _lines(text):
        name, _, pattern = map(str.strip, line.partition("="))
        needs_markup = name == "EntryContent" and re.search("[<=&]", pattern)  # rules see plain text
        if name in _MINIFLUX_FIELDS and pattern and not needs_markup:
            patterns[_MINIFLUX_FIELDS[name]].append(_minding_case(pattern))
        else:
            left_out.append(line)
    return patterns, left_out


def _minding_case(pattern: str) -> str:
    """Rules ignore case unless they are told otherwise; other readers' patterns are the reverse."""
    return pattern.removeprefix("(?i)") if pattern.startswith("(?i)") else f"(?-i){pattern}"


def _rule(name: Field, patterns: Iterable[str], action: Action, *, negated: bool = False) -> Rule:
    distinct = list(dict.fromkeys(patterns))
    # Brackets keep a pattern's flags from reaching the next one.
    parts = [f"(?:{each})" if "(?" in each and len(distinct) > 1 else each for each in distinct]
    return Rule(Condition(name, "|".join(parts), is_regex=True, negated=negated), action)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
