"""Reading what was typed in the search box. Any text is a query: what is not syntax is words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from aggregator.errors import InputError
from aggregator.search.dates import is_period
from aggregator.search.terms import Term, terms_for
from aggregator.search.words import fold

MAX_QUERY_LENGTH = 500
STATES = ("unread", "read", "starred", "muted")
DATES = ("after", "before", "date")

_PART = re.compile(
    r'(-?)(?:(feed|folder|tag|category|is|title|author|after|before|date):)?(?:"([^"]*)"?|([^\s"]+))', re.I
)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_UNSTORABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Filter:
    name: str  # feed, folder, tag, category, author, is, or one of DATES
    value: str
    negated: bool = False
    after_or: bool = False  # an alternative to the filter before it


@dataclass(frozen=True, slots=True)
class Query:
    required: list[list[Term]] = field(default_factory=list)  # one term of each list
    excluded: list[Term] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded or self.filters)


def tidy_query(text: str) -> str:
    """The part of `text` that is searched for, on one line."""
    return " ".join(_UNSTORABLE.sub(" ", text).split())[:MAX_QUERY_LENGTH]


def parse_query(text: str) -> Query:
    query = Query()
    parts = list(_PART.finditer(tidy_query(text).translate(_QUOTES)))
    last = ""  # what the part before was: words, a filter or an exclusion
    follows_operator = follows_or = False
    for part in parts:
        if part[0] in ("AND", "OR") and last and not follows_operator and part is not parts[-1]:
            follows_operator, follows_or = True, part[0] == "OR"
            continue
        negated, name, quoted, value = (
            bool(part[1]),
            (part[2] or "").lower(),
            part[3],
            part[3] or part[4] or "",
        )
        terms = []
        if is_filter := _is_filter(name, value):
            value = value.lower() if name == "is" else value
            query.filters.append(Filter(name, value, negated, follows_or and last == "filter"))
        else:
            words = f"{name} {value}" if name in ("is", *DATES) else value
            terms = terms_for(words, exact=quoted is not None, in_title=name == "title")
        if negated:
            query.excluded.extend(terms)
        elif terms and follows_or and last == "words":
            query.required[-1].extend(terms)
        elif terms:
            query.required.append(terms)
        last = "filter" if is_filter else "" if not terms else "exclusion" if negated else "words"
        follows_operator = follows_or = False
    return query


def unknown_dates(text: str) -> list[str]:
    """The parts that were meant as dates, but are searched for as words."""
    dated = (part for part in _PART.finditer(text.translate(_QUOTES)) if (part[2] or "").lower() in DATES)
    return [part[0] for part in dated if not is_period(part[3] or part[4] or "")]


def category_query(name: str) -> str:
    unquoted = name.translate(_QUOTES).replace('"', " ")
    return f'category:"{unquoted}"'


def alternatives(filters: Sequence[Filter]) -> list[list[Filter]]:
    """Those that OR joins, together."""
    groups: list[list[Filter]] = []
    for each in filters:
        if not each.after_or:
            groups.append([])
        groups[-1].append(each)
    return groups


def names_tag(text: str, tag: str) -> bool:
    return any(_is_tag(part, tag) for part in _PART.finditer(text.translate(_QUOTES)))


def with_tag_renamed(text: str, old: str, new: str) -> str:
    def rewrite(part: re.Match[str]) -> str:
        return f'{part[1]}tag:"{new}"' if _is_tag(part, old) else part[0]

    renamed = _PART.sub(rewrite, text.translate(_QUOTES))
    if not names_tag(renamed, new) or len(renamed) > MAX_QUERY_LENGTH:
        raise InputError(f"The search “{text}” uses this tag, and could not use it under that name.")
    return renamed


def _is_filter(name: str, value: str) -> bool:
    if name in DATES:
        return is_period(value)
    return value.lower() in STATES if name == "is" else name not in ("", "title")


def _is_tag(part: re.Match[str], tag: str) -> bool:
    return (part[2] or "").lower() == "tag" and fold(part[3] or part[4] or "") == fold(tag)
