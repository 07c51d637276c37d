"""Signs that an item is an explainer, an opinion, advice or a live blog. Such items seldom share a story."""

import re
from enum import IntFlag


class Genre(IntFlag):
    REPORT = 0
    EXPLAINER = 1
    ROUND_UP = 2
    ADVICE = 4
    PERSONAL = 8
    OPINION = 16
    PICTURES = 32


_ADDRESSES = {
    Genre.ROUND_UP: re.compile(r"/live/|live-?(?:blog|ticker|updates|news)|/(?:newsletters?|podcasts?)/"),
    Genre.OPINION: re.compile(
        r"/(?:opinions?|comment\w*|analysis|column\w*|editorials?|ideas|features?|magazine|reviews?"
        r"|meinung|kommentar|debatte)[/-]"
    ),
    Genre.ADVICE: re.compile(r"/(?:how-to|deals?|guides?)/"),
    Genre.PICTURES: re.compile(r"/(?:videos?|av|audio|gallery|(?:in-)?pictures)/"),
}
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
    Genre.OPINION: re.compile(
        r"\b(?:opinion|analysis|review|comment|column|editorial|letters?|interview|hands.on|kommentar"
        r"|analyse)\b| \| \w+ \w+$"  # the last: a columnist's name
    ),
    Genre.PICTURES: re.compile(r"^(?:watch|video|photos|in pictures)\b"),
}
_QUOTATION = re.compile(r'[“"„»‘][^”"“«’]*[”"“«’]')
_PERSON_WORDS = "I my My me you You your Your we We our Our ich Ich wir Wir mein meine meinen"
_PERSONS = frozenset(_PERSON_WORDS.split())
_WORD = re.compile(r"\w+")


def genre_of(title: str, text: str, url: str) -> Genre:
    genre = Genre.REPORT
    for patterns, field in ((_TITLES, title.lower()), (_ADDRESSES, url.lower())):
        for kind, pattern in patterns.items():
            if pattern.search(field):
                genre |= kind
    opening = f"{title} {text[:300]}"
    if not _PERSONS.isdisjoint(opening.split()) and _persons(_QUOTATION.sub("", opening)) >= 2:
        genre |= Genre.PERSONAL
    return genre


def _persons(text: str) -> int:
    return sum(map(_PERSONS.__contains__, _WORD.findall(text)))
