"""Signs that an item is comment, advice or a live blog. Such items seldom share a story."""

import re
from enum import IntFlag


class Genre(IntFlag):
    REPORT = 0
    COMMENT = 1
    EXPLAINER = 2
    ROUND_UP = 4
    ADVICE = 8
    PERSONAL = 16


_SECTIONS = {
    Genre.COMMENT: re.compile(
        r"/(?:opinions?|opinione?s?|comment\w*|editorials?|columns?|columnists?|analysis|analyse|reviews?"
        r"|meinung|kommentare?|kolumnen?|debatte|idees|tribunes?)/"
    ),
    Genre.ROUND_UP: re.compile(r"/live/|live-?(?:blog|ticker|updates|news)|/(?:newsletters?|podcasts?)/"),
}
_TITLES = {
    Genre.COMMENT: re.compile(
        r"(?:^|[|:–-] )(?:opinion|analysis|editorial|comment|column|review|letters?|kommentar|meinung|analyse"
        r"|kolumne|interview)\s*(?:[:|]|$)|\breview:|^(?:i|my|we|our|ich|wir)\b"
    ),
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
_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Yy]our?|[Ww]e|[Oo]ur|[Ii]ch|[Ww]ir|mein\w*)\b")


def genre_of(title: str, text: str, url: str) -> Genre:
    genre = Genre.REPORT
    for patterns, searched in ((_TITLES, title.lower()), (_SECTIONS, url.lower())):
        for kind, pattern in patterns.items():
            if pattern.search(searched):
                genre |= kind
    if len(_PERSON.findall(_QUOTATION.sub("", f"{title} {text[:300]}"))) >= 2:
        genre |= Genre.PERSONAL
    return genre
