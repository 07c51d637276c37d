"""An article's first words, without the captions, credits and links that feeds put before them."""

import re
from itertools import filterfalse

from lxml import etree

from aggregator.feeds.content import plain_text
from aggregator.search.words import words_of
from aggregator.values.summaries import is_stand_in

_READ = 12_000  # characters of HTML
_ENOUGH, _LONGEST, _SENTENCE = 140, 320, 50
_APART = ("figure", "figcaption", "caption", "aside", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_ASIDES_OF_PICTURES = (
    "//img/following::*[self::em or self::i or self::small][1][not(normalize-space(../text()))]"
)
_LINKS_THAT_STAND_ALONE = "//a[normalize-space(.) = normalize-space(..)]"  # such as "Read more"
_CREDIT = re.compile(
    r"^(?:photo|foto|image|picture|illustration|bild|credit|fot)s?(?: credit)?(?:[:.]| by| courtesy)"
    r"|^enlarge /"
    r"|[|(/] ?(?:photo|foto|image|illustration|credit)s?(?::| by)|getty images\W*$|©"
    r"|^the post .* appeared first on|^(?:points|# comments): \d+$",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\"”’»)\]]*$")


def opening(content: str, title: str) -> str:
    """Empty if the article says no more than its headline."""
    tree = etree.fromstring(f"<body>{content[:_READ]}", etree.HTMLParser())
    etree.strip_elements(tree, *_APART, with_tail=False)
    for aside in tree.xpath(f"{_ASIDES_OF_PICTURES} | {_LINKS_THAT_STAND_ALONE}"):
        aside.clear(keep_tail=True)
    lines = plain_text(etree.tostring(tree, encoding="unicode", method="html")).split("\n")
    headline = words_of(title)
    prose = [each for each in filterfalse(_is_furniture, lines[:30]) if words_of(each) not in ([], headline)]
    # Bylines, datelines and kickers come first, and are not sentences.
    start = next((at for at, line in enumerate(prose) if _is_sentence(line)), 0)
    text = ""
    for line in prose[start:]:
        if len(text) >= _ENOUGH:
            break
        is_open = text[-1:].isalnum()  # as a standfirst is, which has no full stop
        text = f"{text}{' ·' * is_open} {line}".strip()
    if len(text) <= _LONGEST:
        return text
    cut = text.rfind(" ", _LONGEST - 40, _LONGEST)
    return text[: cut if cut > 0 else _LONGEST].rstrip(",;:.") + "…"


def _is_furniture(line: str) -> bool:
    return is_stand_in(line) or (len(line) < _LONGEST and bool(_CREDIT.search(line)))


def _is_sentence(line: str) -> bool:
    return len(line) >= _SENTENCE or bool(_ENDS_A_SENTENCE.search(line))
