"""Which of a page's repeating parts are lists of articles, and a selector for each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from lxml.html import HtmlElement

from aggregator.feeds.scraping.guesses import (
    Headline,
    date_of,
    headline_of,
    leads_to_a_page,
    summary_of,
    words_of,
)

_MOST_PROPOSALS = 4
_FEWEST_ITEMS = 2
_LEVELS_ABOVE_A_LINK = 6
_MOST_LINKS_IN_AN_ITEM = 15
_HEADLINE_LENGTH = 40  # menus' entries are far shorter
_WORDS_BEFORE_A_CITATION = 4
_SAME_LIST = 0.8
_NAME = re.compile(r"[A-Za-z][\w-]*", re.A)
# Made by a build tool or from a row's number, and so likely to change.
_GENERATED = re.compile(r"\d{3}|^(?:css|sc|jsx|svelte)-|\d[a-zA-Z]+\d|^(?=.*[A-Z].*[A-Z])[a-zA-Z]{5,7}$")
# Says how a thing looks, not what it is.
_STYLING = re.compile(r"\d|^(?:flex|grid|block|relative|clearfix|odd|even)\b")
_FURNITURE = (
    "ancestor-or-self::*[self::nav or self::footer or @role='navigation' or @role='contentinfo'"
    " or (self::header and not(ancestor::article or ancestor::main))]"
)


class Proposal(NamedTuple):
    selector: str
    titles: tuple[str, ...]


class _Entry(NamedTuple):
    headline: Headline
    worth: float


def propose(page: HtmlElement) -> list[Proposal]:
    """The likeliest first."""
    holders = _link_holders(page)
    matches: defaultdict[str, list[HtmlElement]] = defaultdict(list)
    for element in page.iter("*"):
        for selector in _selectors(element):
            matches[selector].append(element)
    entry_of = cache(_entry)
    lists = []
    for selector, elements in matches.items():
        entries = [entry_of(each) for each in elements if each in holders] if len(elements) > 1 else []
        by_link = {each.headline.href: each for each in entries if each.headline.text and each.worth}
        if len({each.headline.text for each in by_link.values()}) >= _FEWEST_ITEMS:
            purity = len(by_link) / len(elements)
            mean = fmean(each.worth for each in by_link.values())
            score = len(by_link) ** 0.7 * mean**1.5 * purity * _durability(selector)
            lists.append((score, selector, by_link))
    proposals: list[Proposal] = []
    proposed: list[set[str]] = []
    for _, selector, by_link in sorted(lists, key=lambda each: (-each[0], len(each[1]))):
        links = set(by_link)
        if all(len(links & other) < _SAME_LIST * len(links | other) for other in proposed):
            proposals.append(Proposal(selector, tuple(each.headline.text for each in by_link.values())))
            proposed.append(links)
            if len(proposals) == _MOST_PROPOSALS:
                break
    return proposals


def _link_holders(page: HtmlElement) -> set[HtmlElement]:
    near = {
        holder
        for link in filter(leads_to_a_page, page.iter("a"))
        for holder in (link, *islice(link.iterancestors(), _LEVELS_ABOVE_A_LINK))
    }
    return {each for each in near if next(islice(each.iter("a"), _MOST_LINKS_IN_AN_ITEM, None), None) is None}


def _entry(item: HtmlElement) -> _Entry:
    headline = headline_of(item)
    if item.xpath(_FURNITURE) or (not headline.is_marked and _is_cited(item, headline.href)):
        return _Entry(headline, 0)
    length = len(headline.text.encode())  # in bytes, since a character of Chinese says more than a letter
    worth = min(length / _HEADLINE_LENGTH, 1) ** 2
    worth += (
        0.3 * headline.is_marked + 0.4 * bool(date_of(item)) + 0.4 * bool(summary_of(item, headline.text))
    )
    worth += 0.1 * (item.find(".//img") is not None)
    return _Entry(headline, worth / 2 if item.xpath("ancestor::aside") else worth)


def _is_cited(item: HtmlElement, href: str) -> bool:
    """Whether the link is part of a sentence. One in a list may follow a date, and precede a remark."""
    for link in item.xpath("descendant-or-self::a[@href = $href]", href=href)[:1]:
        before = " ".join(link.xpath("preceding-sibling::text()[position() < 3]"))
        is_lower = words_of(link)[:1].islower() and bool(before.strip())
        is_led_up_to = sum(word.isalpha() for word in before.split()) >= _WORDS_BEFORE_A_CITATION
        return is_lower or (is_led_up_to and bool((link.tail or "").strip()))
    return False


def _selectors(element: HtmlElement) -> Iterator[str]:
    """Each matches exactly the elements that yield it."""
    if not _NAME.fullmatch(tag := str(element.tag)):
        return
    yield from _names(element)
    steps = tag
    for above in islice(element.iterancestors(), 3):
        if not _NAME.fullmatch(str(above.tag)):
            return
        yield from (f"{name} > {steps}" for name in _names(above))
        steps = f"{above.tag!s} > {steps}"


def _names(element: HtmlElement) -> set[str]:
    tag = str(element.tag)
    names = {f"{tag}.{name}" for name in element.get("class", "").split()[:6] if _NAME.fullmatch(name)}
    if _NAME.fullmatch(element.get("id", "")):
        names.add(f"{tag}#{element.get('id')}")
    if _NAME.fullmatch(element.get("data-testid", "")):
        names.add(f'{tag}[data-testid="{element.get("data-testid")}"]')
    return names if tag in ("a", "div", "span") else names | {tag}


def _durability(selector: str) -> float:
    name = re.sub(r"^\w+[.#]?", "", selector.partition(" ")[0])
    by_name = 0.7 if _GENERATED.search(name) else 0.9 if _STYLING.search(name) or not name else 1
    is_article = selector == "article"
    return (1 if is_article else by_name) - 0.02 * selector.count(">")
