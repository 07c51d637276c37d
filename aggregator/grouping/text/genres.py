"""Signs that an item is an explainer, advice or a live blog. Such items seldom share a story."""

import re
from enum import IntFlag


class Genre(IntFlag):
    REPORT = 0
    EXPLAINER = 1
    ROUND_UP = 2
    ADVICE = 4
    PERSONAL = 8


_ROUND_UP_ADDRESS = re.compile(r"/live/|live-?(?:blog|ticker|updates|news)|/(?:newsletters?|podcasts?)/")
_TITLES = {
    Genre.EXPLAINER: re.compile(
        r"\?|(?:^|[:.–—] )(?:why|how|what|who|here['’]s|inside|warum|wieso|wie|was|wer|so|pourquoi|por qué)\b"
        r"|\b(?:explained|explainer|takeaways|(?:to|we) know|fact.check\w*)\b"
    ),
    Genre.ROUND_UP: re.compile(
        r"\blive(?::|$| updates| ?blog|ticker)|as it happened|\b(?:briefing|round-?up|recap|podcast"
        r"|newsletter|newsblog|news ?ticker|en direct|en directo)\b|\+\+|^the latest"
    ),
    Genre.ADVICE: re.compile(
        r"^(?:the |these )?\d\d? (?:\w+ ){0,2}\w+s (?:to|that|for|you|i|we)\b|^these\b"
        r"|\b(?:best|how to|tips)\b|\bdeals?\b.*\boff\b|% off"
    ),
}
_QUOTATION = re.compile(r'[“"„»‘][^”"“«’]*[”"“«’]')
_PERSON_WORDS = "I my My me you You your Your we We our Our ich Ich wir Wir mein meine meinen"
_PERSONS = frozenset(_PERSON_WORDS.split())
_WORD = re.compile(r"\w+")


def genre_of(title: str, text: str, url: str) -> Genre:
    genre = Genre.REPORT
    lower = title.lower()
    for kind, pattern in _TITLES.items():
        if pattern.search(lower):
            genre |= kind
    if _ROUND_UP_ADDRESS.search(url.lower()):
        genre |= Genre.ROUND_UP
    opening = f"{title} {text[:300]}"
    if not _PERSONS.isdisjoint(opening.split()) and _persons(_QUOTATION.sub("", opening)) >= 2:
        genre |= Genre.PERSONAL
    return genre


def _persons(text: str) -> int:
    return sum(map(_PERSONS.__contains__, _WORD.findall(text)))
