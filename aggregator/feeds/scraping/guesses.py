"""The headline, link, date and summary of one item in a list, where no selector names them."""

import re
from html import escape
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TITLE_CLASS = re.compile(r"(?<!sub)(?<!sub[_-])(?:title|headline|heading)", re.I)
_DATE_CLASS = re.compile(r"(?<!up)date|published|posted", re.I)
# Only a date that stands alone: one in a sentence is seldom the item's own.
_LONE_DATE = re.compile(
    r"\W*(\d{4}-\d\d-\d\d|(?:[^\W\d]{3,10}\.? \d\d?,|\d\d?\.? [^\W\d]{3,10}\.?) \d{4})\W*"
)
_LONGEST_DATE = 80
_NOT_A_PAGE = ("#", "javascript:", "mailto:", "tel:")
_MOST_LINKS = 30
_SHORTEST_SUMMARY = 30
_WORDS_OF_A_LABEL = 2  # such as "Read more" or "PDF"


class Headline(NamedTuple):
    text: str
    href: str
    is_marked: bool  # as a heading, by its tag or class


def words_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def headline_of(item: HtmlElement) -> Headline:
    """A link within a heading or around one, else the link that says most."""
    links = [each for each in islice(item.iter("a"), _MOST_LINKS) if leads_to_a_page(each)]
    links = links or [each for each in item.iterancestors("a") if leads_to_a_page(each)]
    worded = [
        each for each in links if len(words_of(each).split()) > _WORDS_OF_A_LABEL or _heading_text(each)
    ]
    # A picture's description is often longer than the headline that links to the same page.
    described = {each.get("href") for each in worded}
    found = [
        _headline_in(each, item) for each in links if each in worded or each.get("href") not in described
    ]
    best = max(found, key=lambda each: (each.is_marked, len(each.text)), default=Headline("", "", False))
    if best.is_marked:
        return best
    if heading := _heading_text(item):
        return Headline(heading, best.href, True)
    is_label = len(best.text.split()) <= _WORDS_OF_A_LABEL and best.text.isascii()
    return best._replace(text=_first_line(item) or best.text) if is_label else best


def leads_to_a_page(link: HtmlElement) -> bool:
    href = link.get("href", "").strip().lower()
    return bool(href) and not href.startswith(_NOT_A_PAGE)


def date_of(item: HtmlElement) -> str:
    for time in sorted(item.iter("time"), key=lambda each: not _has_class(each, _DATE_CLASS)):
        return time.get("datetime") or words_of(time)
    for each in item.iterdescendants():
        if _has_class(each, _DATE_CLASS):
            return words_of(each)
    runs = item.xpath(".//text()[string-length() < $longest]", longest=_LONGEST_DATE)
    return next((found[1] for run in runs if (found := _LONE_DATE.fullmatch(run))), "")


def summary_of(item: HtmlElement, title: str) -> str:
    """Its paragraphs, as HTML. Bylines and ages such as "2 hours ago" would make every poll an edit."""
    texts = (words_of(each) for each in item.iter("p", "dd") if each.find(".//time") is None)
    kept = dict.fromkeys(text for text in texts if len(text) >= _SHORTEST_SUMMARY and text != title)
    return "".join(f"<p>{escape(text)}</p>" for text in kept)


def _headline_in(link: HtmlElement, item: HtmlElement) -> Headline:
    href = link.get("href", "")
    if heading := _heading_text(link):
        return Headline(heading, href, True)
    text = words_of(link)
    is_marked = _has_class(link, _TITLE_CLASS) or any(
        each.tag in HEADINGS or (each is not item and _has_class(each, _TITLE_CLASS))
        for each in islice(link.iterancestors(), 2)
    )
    described = link.get("aria-label") or link.get("title") or str(link.xpath("string(.//img/@alt)"))
    return Headline(text or described.strip(), href, is_marked and bool(text))


def _heading_text(within: HtmlElement) -> str:
    headings = list(within.iter(*HEADINGS))
    headings = headings or [each for each in within.iterdescendants() if _has_class(each, _TITLE_CLASS)]
    innermost = [each for each in headings[:_MOST_LINKS] if not any(inner in headings for inner in each)]
    # The highest in rank, since a subtitle is often longer; but not a section's name above the headline.
    worded = [each for each in innermost if len(words_of(each).split()) > _WORDS_OF_A_LABEL]
    highest = min((str(each.tag) for each in worded if each.tag in HEADINGS), default="")
    return max(
        map(words_of, [each for each in worded if each.tag == highest] or innermost), key=len, default=""
    )


def _first_line(item: HtmlElement) -> str:
    """The longest run of text outside its links, if that is more than a date or a label."""
    runs = (" ".join(text.split()) for text in item.xpath(".//text()[not(ancestor::a or ancestor::time)]"))
    longest = max(runs, key=len, default="")
    return longest if sum(word.isalpha() for word in longest.split()) > _WORDS_OF_A_LABEL + 1 else ""


def _has_class(element: HtmlElement, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(element.get("class", "")))
