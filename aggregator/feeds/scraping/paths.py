"""Selectors in either language: what is not CSS is taken for XPath."""

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from aggregator.errors import InputError
from aggregator.values.recipes import Recipe

MAX_LENGTH = 1000


def as_xpath(selector: str) -> str:
    try:
        return HTMLTranslator().css_to_xpath(selector)
    except (SelectorError, RecursionError):
        return selector


def unmistakable(xpath: str) -> str:
    """`a[b]` is both languages, with different meanings. In brackets it is XPath alone."""
    return xpath if as_xpath(xpath) == xpath else f"({xpath})"


def compiled(selector: str) -> etree.XPath:
    if len(selector) > MAX_LENGTH:
        raise InputError(f"A selector can have up to {MAX_LENGTH:,} characters.")
    try:
        return etree.XPath(as_xpath(selector), regexp=False)
    except (etree.XPathError, ValueError) as error:
        raise unusable(selector) from error


def unusable(selector: str) -> InputError:
    return InputError(f"“{selector}” is neither a CSS selector nor an XPath 1.0 expression that can be used.")


def check_recipe(recipe: Recipe) -> None:
    if not recipe.items:
        raise InputError("Give a selector for the items.")
    if len(recipe.date_format) > MAX_LENGTH:
        raise InputError(f"A date’s format can have up to {MAX_LENGTH:,} characters.")
    for selector in filter(None, recipe._replace(date_format="")):
        compiled(selector)
