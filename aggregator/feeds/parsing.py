"""A reply's bytes to a feed of clean items."""

import re
from datetime import timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from aggregator.feeds.characters import fit_for_xml
from aggregator.feeds.dates import DateReader
from aggregator.feeds.document import ParsedFeed, RawFeed
from aggregator.feeds.envelope import feed_markup
from aggregator.feeds.items import clean_item
from aggregator.feeds.json_feed import read_json_feed
from aggregator.feeds.titles import plain_title
from aggregator.feeds.urls import absolute_url, clean_url, without_credentials
from aggregator.feeds.well_formed import read_well_formed
from aggregator.lazy import lazy
from aggregator.textfiles import decode_text

if TYPE_CHECKING:
    from aggregator.feeds.malformed import read_malformed
else:  # feedparser is slow to import
    read_malformed = lazy("aggregator.feeds.malformed:read_malformed")

_JSON_START = re.compile(r'\A\s*(?=\{|\[\s*[{\[\]])|(?m:^)(?=\{\s*"version"\s*:\s*"https?:\\?/\\?/jsonfeed)')
_PERIOD_MINUTES = {"hourly": 60, "daily": 1440, "weekly": 10_080, "monthly": 43_200, "yearly": 525_600}


def parse_feed(body: bytes, url: str, content_type: str = "") -> ParsedFeed:
    """Read RSS, Atom or JSON Feed, told apart by the bytes alone. Raises FeedError."""
    return clean_feed(_read(fit_for_xml(decode_text(body, content_type))), url)


def clean_feed(raw: RawFeed, url: str) -> ParsedFeed:
    url = without_credentials(url)
    site_url = clean_url(raw.link, url)
    # A feed served from another host, such as FeedBurner's, means its own site by a relative link.
    base_url = site_url if site_url and urlsplit(site_url).hostname != urlsplit(url).hostname else url
    dates = DateReader()
    return ParsedFeed(
        title=plain_title(raw.title),
        site_url=site_url,
        icon_url=absolute_url(raw.icon, base_url),
        ttl=_ttl(raw),
        built=dates.read(raw.built),
        items=tuple(item for each in raw.items if (item := clean_item(each, base_url, dates))),
    )


def _read(text: str) -> RawFeed:
    start = _JSON_START.search(text, 0, 4096)
    if start and not re.search(r"<(?:rss|feed)\b", text[: start.end()]):
        return read_json_feed(text[start.end() :])
    markup, doctype = feed_markup(text)
    if feed := read_well_formed(doctype + markup):
        return feed
    return read_malformed(markup)


def _ttl(raw: RawFeed) -> timedelta | None:
    minutes, frequency = (
        int(text) if re.fullmatch(r"[0-9]{1,7}", text) else 0
        for text in (raw.ttl_minutes, raw.update_frequency)
    )
    period = _PERIOD_MINUTES.get(raw.update_period.lower(), 0)
    return timedelta(minutes=minutes or period / (frequency or 1)) or None
