"""What the settings of a feed in Miniflux or FreshRSS mean here. They go by their names in OPML."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.library.moving import filters
from aggregator.library.moving.filters import Filters
from aggregator.search.rules import Rule
from aggregator.values.recipes import Recipe
from aggregator.values.selectors import NO_SELECTORS, Selectors

if TYPE_CHECKING:
    from aggregator.feeds.scraping.freshrss import read_recipe
else:  # the server at rest does without lxml
    read_recipe = lazy("aggregator.feeds.scraping.freshrss:read_recipe")

_FILTERS: dict[str, tuple[str, Callable[[str], Filters]]] = {
    "miniflux:blockfilterentryrules": ("block filter", filters.miniflux_block_filters),
    "miniflux:keepfilterentryrules": ("keep filter", filters.miniflux_keep_filters),
    "miniflux:blocklistrules": ("block list", filters.miniflux_blocklist),
    "miniflux:keeplistrules": ("keep list", filters.miniflux_keeplist),
    "frss:filtersactionread": ("filter", filters.freshrss_filters),
}
_HEADERS = {
    "miniflux:useragent": "User-Agent",
    "miniflux:cookie": "Cookie",
    "frss:curlopt_useragent": "User-Agent",
    "frss:curlopt_cookie": "Cookie",
}
# Where {} stands, the value is quoted. Any other value may be a secret.
_WITHOUT_A_MEANING = {
    "miniflux:rewriterules": "the rewrite rules “{}”",
    "miniflux:urlrewriterules": "the rules that rewrite links",
    "miniflux:ignorehttpcache": "ignoring the HTTP cache",
    "miniflux:fetchviaproxy": "the proxy",
    "miniflux:proxyurl": "the proxy",
    "miniflux:nomediaplayer": "hiding the media player",
    "miniflux:hideglobally": "hiding it from the list of all unread items",
    "miniflux:allowselfsignedcertificates": "trusting any certificate",
    "miniflux:ignoreentryupdates": "ignoring edits to items",
    "frss:cssfullcontentconditions": "the conditions for fetching full text",
    "frss:csscontentfilter": "removing “{}” from articles",
    "frss:cssfullcontentfilter": "removing “{}” from articles",
    "frss:priority": "the visibility “{}”",
    "frss:ttl": "refreshing every {} seconds",
    "frss:unicitycriteria": "telling items apart by “{}”",
    "frss:curlopt_proxy": "the proxy",
    "frss:curlopt_proxytype": "the proxy",
}
# Aggregator does as these say for every feed, or they only qualify another setting.
_NEEDLESS = ("miniflux:disablehttp2", "frss:unicitycriteriaforced", "frss:curlopt_followlocation")
_QUOTED_LENGTH = 200


@dataclass(slots=True)
class FeedSettings:
    paused: bool = False
    full_text: bool = False
    selectors: Selectors = NO_SELECTORS
    preferred: bool = False
    recipe: Recipe | None = None
    username: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    rules: list[Rule] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # each in a few words


def translate_settings(written: Mapping[str, str]) -> FeedSettings:
    left = {name: value for name, value in written.items() if value not in ("", "false")}
    found = FeedSettings(
        paused=bool(left.pop("miniflux:disabled", "")),
        full_text=bool(left.pop("miniflux:crawler", "") or left.get("frss:cssfullcontent")),
        preferred=left.get("frss:priority") == "important",
        username=left.pop("miniflux:username", ""),
        password=left.pop("miniflux:password", ""),
    )
    if left.get("frss:priority") in ("important", "main"):
        del left["frss:priority"]
    if left.get("frss:ttl", "").startswith("-"):  # muted
        found.paused = True
        del left["frss:ttl"]
    _take_selectors(left, found)
    _take_headers(left, found)
    _take_filters(left, found)
    _take_scraping(left, found)
    for name, value in left.items():
        if name in _WITHOUT_A_MEANING:
            found.left_out.append(_WITHOUT_A_MEANING[name].format(value[:_QUOTED_LENGTH]))
        elif name not in _NEEDLESS:
            found.left_out.append(f"the setting {name[:_QUOTED_LENGTH]}")
    return found


def _take_selectors(left: dict[str, str], found: FeedSettings) -> None:
    keep, drop = left.pop("miniflux:scraperrules", "") or left.pop("frss:cssfullcontent", ""), ""
    if found.full_text:  # here, nothing is cut from a feed's own text
        drop = left.pop("frss:csscontentfilter", "") or left.pop("frss:cssfullcontentfilter", "")
    found.selectors = Selectors(keep, drop)


def _take_headers(left: dict[str, str], found: FeedSettings) -> None:
    for line in left.pop("frss:curlopt_httpheader", "").splitlines():
        name, _, value = map(str.strip, line.partition(":"))
        if value:
            found.headers[name] = value
    found.headers |= {header: left.pop(name) for name, header in _HEADERS.items() if name in left}


def _take_filters(left: dict[str, str], found: FeedSettings) -> None:
    if "miniflux:keepfilterentryrules" in left:  # Miniflux then passes over the list
        left.pop("miniflux:keeplistrules", None)
    for name, (called, translate) in _FILTERS.items():
        if name in left:
            translated = translate(left.pop(name))
            found.rules += translated.rules
            found.left_out += [f"the {called} “{line[:_QUOTED_LENGTH]}”" for line in translated.left_out]


def _take_scraping(left: dict[str, str], found: FeedSettings) -> None:
    """A feed made from JSON or XML, or with a path that does not work here, would only fail if polled."""
    paths = {name: left.pop(name) for name in list(left) if name.startswith(("frss:xpath", "frss:json"))}
    if "frss:xpathitem" in paths and "frss:xpathofxml" not in paths:
        with suppress(InputError):
            found.recipe = read_recipe(paths)
    if paths and not found.recipe:
        found.paused = True
        items = paths.get("frss:xpathitem") or paths.get("frss:jsonitem", "")
        found.left_out.append(f"making a feed from the page with “{items[:_QUOTED_LENGTH]}”, so it is paused")
