"""Tell a publisher's edit from a change in how this program cleans items.

An item is edited when both what the publisher wrote and what cleaning makes of it have changed.
Where another version did the cleaning, the second says nothing, and the words themselves are compared.
"""

import re
from html import unescape

import nh3

from aggregator.feeds.characters import mend_text
from aggregator.feeds.identity import revision_of
from aggregator.feeds.markup.allowed import DROPPED_WHOLE
from aggregator.feeds.markup.html_cost import affordable
from aggregator.values import FeedItem

_links_and_text = nh3.Cleaner(tags={"a"}, clean_content_tags=DROPPED_WHOLE | {"iframe"}, link_rel=None).clean
_NOT_A_CONTAINER = re.compile(r"</?noscript\b[^<>]*>|<iframe\b[^<>]*/>", re.I)
# Any tag, and the link that stands for an embed: its words are not the publisher's.
_MARKUP = re.compile(r"<a [^<>]*>[^<>]* \([\w.:-]+\)</a>|<[^<>]*>")
_NOT_LETTERS = re.compile(r"[\W_]+")
_MOST_ADDED_LETTERS = 200  # by cleaning, as labels and captions


def says_the_same(stored: FeedItem, item: FeedItem) -> bool:
    """Whether some way of cleaning could have made `stored` from what the publisher now writes."""
    if not item.written:
        return revision_of(stored) == revision_of(item)
    title, bodies, details = item.written
    everything = unescape(" ".join((details, *bodies)))
    return (
        (not title or _letters(stored.title) in (_letters(item.title), *_readings(title)))
        and _file_name(stored.url) == _file_name(item.url)
        and {each.url for each in stored.enclosures} <= {each.url for each in item.enclosures}
        and (stored.image_url == item.image_url or _file_name(stored.image_url) in everything)
        and _has_same_words(stored, item, bodies)
    )


def _has_same_words(stored: FeedItem, item: FeedItem, bodies: tuple[str, ...]) -> bool:
    before, now = _words(stored.content), _words(item.content)
    if before == now:
        return True
    # A summary stays as it was when the whole article is added beside it.
    has_grown = len(now) > len(before) + _MOST_ADDED_LETTERS
    return not has_grown and any(before in _readings(each) for each in bodies if each)


def _readings(written: str) -> set[str]:
    """Its letters, taken as plain text or as HTML, escaped or not."""
    text = mend_text(written)
    return {read(each) for each in {text, unescape(text)} for read in (_letters, _words)}


def _words(html: str) -> str:
    cheap = affordable(_NOT_A_CONTAINER.sub("", html))
    return _letters(unescape(_MARKUP.sub("", html if cheap is None else _links_and_text(cheap))))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _file_name(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[2]
