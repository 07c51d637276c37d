"""The items that a recipe finds on a page."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from html import escape

from lxml import etree, html
from lxml.html import HtmlElement

from aggregator.errors import FeedError, InputError
from aggregator.feeds.document import RawFeed, RawItem, RawText
from aggregator.feeds.limits import check_item_count
from aggregator.feeds.markup import media_tags
from aggregator.feeds.scraping import paths
from aggregator.feeds.scraping.guesses import date_of, headline_of, summary_of, words_of
from aggregator.feeds.urls import clean_url, join
from aggregator.values.recipes import Recipe

_PHP_LETTERS = dict(zip("djmnyYHGhgisAaDlMFOP", "ddmmyYHHIIMSppaAbBzz", strict=True))
_compiled = lru_cache(maxsize=32)(paths.compiled)

Found = list[HtmlElement | str]


def without_code(page: HtmlElement) -> HtmlElement:
    etree.strip_elements(page, "script", "style", "template", "svg", with_tail=False)
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    return page


def read_list(page: HtmlElement, url: str, recipe: Recipe) -> RawFeed:
    """`page` has been through `without_code`. Raises FeedError if the recipe finds nothing."""
    base = join(url, str(page.xpath("string(//base/@href)"))) or url
    try:
        elements = [each for each in _found(page, recipe.items) if isinstance(each, HtmlElement)]
        check_item_count(len(elements))
        read = [item for each in elements if (item := _item(each, base, recipe)).title.value or item.link]
    except InputError as error:
        raise FeedError(str(error)) from error
    if not read:
        what = "no item with a headline or a link" if elements else "nothing"
        raise FeedError(f"The selector “{recipe.items}” finds {what} on the page. The site may have changed.")
    items: dict[tuple[str, str], RawItem] = {}
    for item in read:  # a front page may show one article in several places
        items.setdefault((item.guid or item.link, item.title.value), item)
    return RawFeed(
        title=RawText(str(page.xpath("string(//title)")), is_html=False),
        link=url,
        items=list(items.values()),
    )


def _item(element: HtmlElement, base: str, recipe: Recipe) -> RawItem:
    headline = headline_of(element)
    title = _text(element, recipe.title) if recipe.title else headline.text
    href = _address(element, recipe.link, "href") if recipe.link else headline.href
    link = clean_url(href, base)
    content = _markup(element, recipe.content) if recipe.content else summary_of(element, title)
    return RawItem(
        title=RawText(title, is_html=False),
        link=link,
        guid=_text(element, recipe.key) or link,
        authors=[_text(element, recipe.author)],
        categories=[_words(each) for each in _found(element, recipe.categories)],
        published=_date(element, recipe),
        bodies=[RawText(content, base=base)],
        thumbnail=_picture(element, recipe.picture or "img", base),
    )


def _found(within: HtmlElement, selector: str) -> Found:
    if not selector:
        return []
    try:
        result = _compiled(selector)(within)
    except etree.XPathError as error:
        raise paths.unusable(selector) from error
    if isinstance(result, float):
        result = f"{result:.15g}"
    listed = result if isinstance(result, list) else [str(result)]
    return [each for each in listed if isinstance(each, HtmlElement | str)]


def _words(found: HtmlElement | str) -> str:
    return " ".join(found.split()) if isinstance(found, str) else words_of(found)


def _text(within: HtmlElement, selector: str) -> str:
    return next(filter(None, map(_words, _found(within, selector))), "")


def _address(within: HtmlElement, selector: str, attribute: str) -> str:
    for each in _found(within, selector):
        inner = [] if isinstance(each, str) else each.xpath(f"descendant-or-self::*/@{attribute}")
        return str(inner[0]) if inner else _words(each)
    return ""


def _markup(within: HtmlElement, selector: str) -> str:
    return "".join(
        f"<p>{escape(each)}</p>"
        if isinstance(each, str)
        else html.tostring(each, encoding="unicode", with_tail=False)
        for each in _found(within, selector)
    )


def _picture(within: HtmlElement, selector: str, base: str) -> str:
    for each in _found(within, selector):
        if isinstance(each, str):
            return clean_url(each, base)
        for image in each.iter("img"):
            attributes = media_tags.with_real_sources(dict(image.items()), base)
            if media_tags.is_picture(attributes) and attributes["src"].startswith("http"):
                return attributes["src"]
    return ""


def _date(within: HtmlElement, recipe: Recipe) -> str:
    written = "" if recipe.date else date_of(within)
    for each in _found(within, recipe.date)[:1]:
        written = _words(each) if isinstance(each, str) else each.get("datetime") or words_of(each)
    pattern = re.sub(r"\\(.)|[!|]|(.)", _as_strptime, recipe.date_format)
    with suppress(ValueError, re.error):
        if "%Y" in pattern.upper():
            moment = datetime.strptime(written, pattern)  # noqa: DTZ007
            return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()
    return written


def _as_strptime(found: re.Match[str]) -> str:
    if found[2] in _PHP_LETTERS:
        return f"%{_PHP_LETTERS[found[2]]}"
    return (found[1] or found[2] or "").replace("%", "%%")
