"""What a title says of its edition: episode and version numbers, dates and names."""

from dataclasses import dataclass
from functools import lru_cache

import regex

_MAX_CHARACTERS = 300
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"(?V1)\d+(?:[.,/-]\d+)*|[{_UNSPACED}]|[\p{{L}}\p{{M}}--[{_UNSPACED}]]+(?:-\p{{Lu}}\p{{L}}+)*"
)
_OUTLET_SUFFIX = regex.compile(r"(?<=\S+ \S+ \S+) [-–—|] (?:\p{Lu}[\p{L}.]* ?){1,4}$")
_DIGIT = regex.compile(r"\d")

_SERIAL_WORDS = (
    "episode|ep|part|pt|issue|edition|chapter|volume|vol|season|series|week|day|round|game|match|stage|lesson"
    "|no|nr|update|build|patch|beta|alpha|rc|preview|version|folge|teil|ausgabe|staffel|spieltag|épisode|partie"
    "|episodio|capítulo|parte|puntata|aflevering|выпуск|часть|серия|эпизод|глава|episódio|odcinek"
    "|bölüm|avsnitt|jakso|الحلقة|حلقة|الجزء|الموسم|العدد"
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SPELLED = {word: str(n) for words in (_NUMBER_WORDS, _NUMERALS) for n, word in enumerate(words, 1)}
_SERIAL = regex.compile(
    rf"(?|\b({_SERIAL_WORDS})(?:\.? ?#?(\d+(?:\.\d+)*)| ({'|'.join(_SPELLED)})\b)"
    r"|(#|№|第|제) ?(\d+|[一二三四五六七八九十百]+)"
    r"|\b(s)(\d+ ?e\d+)|\b(v)(\d+(?:\.\d+)+)|\b([a-z]{3,6})-(\d{3,}(?:[:-]\d+)*))"  # the last: CVE-2026-1234
)
_NAMED_NUMBER = regex.compile(
    r"\b(\p{L}*\p{Lu}[\p{L}+#]*) v?(\d+(?:\.\d+)*)(?![.,:]?\d|\w|-\p{L}{3}| ?%)(?: (\p{L}+))?"
)
_RELEASE = regex.compile(r"\b(?:releas|available|out now|is out|is here|announc|changelog|veröffentlicht)")
# Next to these words a number is a count or a measure, which reports of one event often disagree on.
_BEFORE_COUNT = regex.compile(
    "to|at|of|by|for|in|and|with|after|least|over|than|nearly|almost|about|some|top|tops|hits|passes|reaches"
    "|kills?|killing|injures|wounds|leaves|claims|cuts?|magnitude|category|aged?|toll|mindestens|auf|über|rund|stärke"
)
_AFTER_COUNT = regex.compile(
    "dead|die|killed|injured|hurt|missing|people|new|more|percent|per|[mb]illion(?:en)?|magnitude|years?"
    "|tote|verletzte|menschen|prozent|milliarden|morts|muertos|morti|人|名"
)

_MONTHS = (
    "january jan januar janvier enero gennaio",
    "february feb februar février febrero febbraio",
    "march mar märz marzo",
    "april apr avril abril aprile",
    "may mai mayo maggio",
    "june jun juni juin junio giugno",
    "july jul juli juillet julio luglio",
    "august aug août agosto",
    "september sep sept septembre septiembre settembre",
    "october oct oktober octobre octubre ottobre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre dicembre",
)
_WEEKDAYS = (
    "monday montag lundi lunes",
    "tuesday dienstag mardi martes",
    "wednesday mittwoch mercredi miércoles",
    "thursday donnerstag jeudi jueves",
    "friday freitag vendredi viernes",
    "saturday samstag samedi sábado",
    "sunday sonntag dimanche domingo",
)
_CALENDAR = {
    word: (unit, str(number))
    for unit, rows in (("month", _MONTHS), ("weekday", _WEEKDAYS))
    for number, row in enumerate(rows)
    for word in row.split()
}
_NUMERIC_DATE = regex.compile(r"\d{4}[/.-]\d\d?[/.-]\d\d?|\d\d?[/.-]\d\d?[/.-](?:\d\d){1,2}|\d\d?/\d\d?")
_YEAR = regex.compile(r"(?:19|20)\d\d")

Marks = frozenset[tuple[str, str]]  # (what is counted, its value), such as ("episode", "12")


@dataclass(frozen=True, slots=True)
class Headline:
    tokens: tuple[str, ...]  # as written
    words: tuple[str, ...]  # the same, without case
    wording: frozenset[str]  # the words that are neither numbers nor dates
    serials: Marks
    versions: Marks  # numbers that follow a name
    dates: Marks
    title_case: bool  # so capitals say nothing of names
    kicker: int  # the words of a label before a colon

    def is_count(self, position: int) -> bool:
        before, after = ("", *self.words, "")[position : position + 3 : 2]
        return _is_count(before, after)


@lru_cache(2048)
def read_headline(title: str) -> Headline:
    title = _OUTLET_SUFFIX.sub("", title[:_MAX_CHARACTERS])
    tokens = tuple(_TOKEN.findall(title))
    words = tuple(map(str.casefold, tokens))
    title_case = not any(len(token) > 4 and token.islower() for token in tokens)
    return Headline(
        tokens=tokens,
        words=words,
        wording=frozenset(word for word in words if not word[0].isdigit() and word not in _CALENDAR),
        serials=frozenset(
            (label, _number(digits or _SPELLED[spelled]))
            for label, digits, spelled in _SERIAL.findall(title.lower())
        ),
        versions=_versions(title, title_case) if _DIGIT.search(title) else frozenset(),
        dates=_dates(words),
        title_case=title_case,
        kicker=len(_TOKEN.findall(title.partition(": ")[0])) if ": " in title else 0,
    )


def _number(text: str) -> str:
    return regex.sub(r"(?:\.0)+$", "", text).lstrip("0")


def _is_count(before: str, after: str) -> bool:
    return bool(_BEFORE_COUNT.fullmatch(before) or _AFTER_COUNT.fullmatch(after))


def _versions(title: str, title_case: bool) -> Marks:
    return frozenset(
        (name.lower(), _number(number))
        for name, number, after in _NAMED_NUMBER.findall(title)
        if name.lower() not in _CALENDAR and not _is_count(name.lower(), after.lower())
        if "." in number or _RELEASE.search(title.lower()) or not (title_case or after[:1].isupper())
    )


def _dates(words: tuple[str, ...]) -> Marks:
    marks = set()
    for position, word in enumerate(words):
        if word in _CALENDAR:
            marks.add(_CALENDAR[word])
        elif word[0].isdigit():
            if position and words[position - 1] == "q":
                marks.add(("quarter", word))
            nearby = words[max(position - 1, 0) : position + 4]  # "May 3", "3 May", "3rd of May"
            if _NUMERIC_DATE.fullmatch(word):
                marks.add(("date", word))
            elif _YEAR.fullmatch(word):
                marks.add(("year", word))
            elif len(word) <= 2 and any(
                _CALENDAR.get(each, ("",))[0] == "month" or each == "月" for each in nearby
            ):
                marks.add(("day", _number(word)))
    return frozenset(marks)
