"""A source's name where there is little room, and where others may see it."""

import re
from functools import lru_cache

from aggregator.search.words import words_of
from aggregator.store.reading.stories import Entry

_LONGEST = 26
_SEPARATOR = re.compile(r" +(?:[-–—|/>»·•]|::) +|: +")


def public_name(title: str) -> str:
    """A feed with no title goes by its address, whose path may hold a key. Only its host is given."""
    if not title.lower().startswith(("http://", "https://")):
        return title
    return re.split("[/?#]", title.partition("://")[2])[0].rpartition("@")[2]


def short_source(entry: Entry) -> str:
    return short_name(public_name(entry.source), entry.outlet)


def short_feed_name(title: str, site_url: str) -> str:
    return short_name(public_name(title), site_url.partition("://")[2].partition("/")[0])


@lru_cache(maxsize=1024)
def short_name(title: str, host: str) -> str:
    """Of a title such as "Top stories | City Post", the part that its site's address bears out."""
    letters = "".join(words_of(host.rpartition(".")[0]))
    best = max(_SEPARATOR.split(title), key=lambda part: _likeness(part, letters))
    name = best if _likeness(best, letters) else title
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST - 2].rstrip(' -|:/')}…"


def _likeness(part: str, letters: str) -> int:
    words = words_of(part)
    # These are in too many hosts and section names to tell anything.
    signs = {*words, "".join(word[0] for word in words)} - {"edition", "feed", "news", "rss", "the"}
    return sum(len(sign) for sign in signs if len(sign) >= 3 and sign in letters)
