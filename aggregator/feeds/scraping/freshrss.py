"""Recipes as FreshRSS writes them into OPML."""

from collections.abc import Mapping

from aggregator.feeds.scraping.paths import as_xpath, check_recipe, unmistakable
from aggregator.values.recipes import Recipe

_ATTRIBUTES = Recipe(
    items="frss:xPathItem",
    title="frss:xPathItemTitle",
    link="frss:xPathItemUri",
    content="frss:xPathItemContent",
    date="frss:xPathItemTimestamp",
    author="frss:xPathItemAuthor",
    picture="frss:xPathItemThumbnail",
    categories="frss:xPathItemCategories",
    key="frss:xPathItemUid",
    date_format="frss:xPathItemTimeFormat",
)
_HEADING = "descendant-or-self::*[self::h1 or self::h2 or self::h3 or self::h4]"
# FreshRSS guesses nothing, so it is given the nearest XPath. Read back, these mean "guess" again.
_GUESSES = Recipe(
    title=f"{_HEADING} | self::*[not({_HEADING})]/descendant-or-self::a[normalize-space()]",
    link=f"{_HEADING}//a/@href | self::*[not({_HEADING}//a)]/descendant-or-self::a/@href",
)


def read_recipe(settings: Mapping[str, str]) -> Recipe:
    """The settings' names are in lower case. Raises InputError."""
    written = Recipe(*(settings.get(name.lower(), "") for name in _ATTRIBUTES))
    selectors = (
        "" if path == guess else unmistakable(path) for path, guess in zip(written, _GUESSES, strict=True)
    )
    recipe = Recipe(*selectors)._replace(date_format=written.date_format)
    check_recipe(recipe)
    return recipe


def as_settings(recipe: Recipe) -> dict[str, str]:
    paths = Recipe(*(as_xpath(each) or guess for each, guess in zip(recipe, _GUESSES, strict=True)))
    paths = paths._replace(date_format=recipe.date_format)
    for field, attribute in (("link", "href"), ("picture", "src")):
        if (selector := getattr(recipe, field)) != (path := as_xpath(selector)):
            paths = paths._replace(**{field: f"({path})/descendant-or-self::*/@{attribute}"})
    return {name: path for name, path in zip(_ATTRIBUTES, paths, strict=True) if path}
