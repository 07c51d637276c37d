"""Tell which of a feed's items have been seen before.

No one field will do: guids are regenerated, reused or absent, links move, titles are corrected.
So five fields are compared, in combinations from the surest to the weakest. Where that leaves
doubt the item counts as new, because showing one twice is better than overwriting another.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from aggregator.feeds.urls import clean_url, comparable_url
from aggregator.values import FeedItem


class Marks(NamedTuple):
    """An item's fields as 64-bit numbers; 0 is a field that it lacks."""

    guid: int  # positive if it looks minted for one item, negative if it could be a counter or a label
    link: int
    title: int
    date: int
    text: int


class _Guids(Enum):
    """When a rule may join two items whose guids differ."""

    ALWAYS = auto()
    IF_UNSTABLE = auto()  # no item of this poll kept its guid
    NEVER = auto()


@dataclass(frozen=True, slots=True)
class _Rule:
    present: str  # fields that must be there and agree
    equal: str = ""  # fields that must agree, if only by both being absent
    guids: _Guids = _Guids.ALWAYS
    needs_company: bool = False  # a lone item gives no sign that its link is its own


# A hash, a UUID or a database's row number, but not a date.
_MINTED = re.compile(r"[0-9a-f]{12}|(?<!\d)\d{5,7}(?!\d)")
_RULES = (
    _Rule("guid", "link title date"),  # edited text
    _Rule("date", "link title text"),  # a new guid
    _Rule("title", "link text", _Guids.IF_UNSTABLE),  # a new guid, and a new date or none
    _Rule("guid link"),
    _Rule("guid title"),
    _Rule("guid text"),
    _Rule("guid", "link date"),
    _Rule("guid date"),
    _Rule("title date", "link"),
    _Rule("link date text"),
    _Rule("title date text"),  # the site moved
    _Rule("title text", "date", _Guids.IF_UNSTABLE),
    _Rule("date text", "link", _Guids.IF_UNSTABLE),
    _Rule("title", "link date", _Guids.NEVER),
    _Rule("link title", guids=_Guids.NEVER),
    _Rule("link text", guids=_Guids.NEVER),
    _Rule("link date", guids=_Guids.IF_UNSTABLE, needs_company=True),
    _Rule("link", "date", _Guids.NEVER, needs_company=True),
)
_GUID_ALONE = _Rule("guid")  # a live story, rewritten and moved; only for a minted guid


def marks_of(item: FeedItem) -> Marks:
    guid_url = clean_url(item.guid) if item.guid.startswith("http") else ""
    guid = abs(_digest(comparable_url(guid_url) if guid_url else item.guid)) >> 1
    # Without its query, where hosts put tokens that expire.
    files = [comparable_url(each.url.partition("?")[0]) for each in item.enclosures[:1]]
    return Marks(
        guid=guid if _MINTED.search(item.guid) else -guid,
        link=_digest(comparable_url(item.url) if item.url else ""),
        title=_digest(item.title.casefold()),
        date=int(item.published.timestamp()) if item.published else 0,
        text=_digest((item.text or item.image_url) + "".join(file.rpartition("/")[2] for file in files)),
    )


def revision_of(item: FeedItem) -> int:
    """A number that changes when anything shown of the item does."""
    shown = (item.title, item.url, item.author, item.content, item.image_url, item.comments_url)
    return _digest("\n".join((*shown, *(f"{each.url} {each.type}" for each in item.enclosures))))


def distinct(items: Iterable[FeedItem]) -> list[tuple[FeedItem, Marks]]:
    """The items with their marks, less those that the document repeats."""
    seen: set[Marks] = set()
    kept = []
    for item in items:
        marks = marks_of(item)
        forms = [marks._replace(guid=0) if marks.date else marks]
        if marks.guid and marks.link:
            forms.append(marks._replace(date=-1))
        if seen.isdisjoint(forms):
            kept.append((item, marks))
            seen.update(forms)
    return kept


def match(incoming: Sequence[Marks], known: Sequence[Marks]) -> dict[int, int]:
    """For each incoming item seen before, its position and that of the known one. One to one."""
    exact = {marks: position for position, marks in enumerate(known)}
    matched = {new: exact.pop(marks) for new, marks in enumerate(incoming) if marks in exact}
    guids_hold = not {each[:3] for each in incoming if each.guid}.isdisjoint(each[:3] for each in known)
    for rule in (*_RULES, _GUID_ALONE):
        if len(matched) in (len(incoming), len(known)):
            break
        if rule.needs_company and len(incoming) == 1:
            continue
        trust_guids = rule.guids is _Guids.NEVER or (rule.guids is _Guids.IF_UNSTABLE and guids_hold)
        taken, known_by_key = set(matched.values()), _by_unique_key(known, rule)
        found = {
            new: old
            for key, new in _by_unique_key(incoming, rule).items()
            if (old := known_by_key.get(key)) is not None and old not in taken and new not in matched
            if not (trust_guids and len({incoming[new].guid, known[old].guid} - {0}) == 2)
        }
        if rule is not _GUID_ALONE:
            matched |= found
        elif 2 * len(found) <= len(incoming):  # any more, and the guids name places in the list
            matched |= {new: old for new, old in found.items() if incoming[new].guid > 0}
    return matched


def _by_unique_key(items: Sequence[Marks], rule: _Rule) -> dict[object, int]:
    """A key that several items share identifies none of them."""
    present = [Marks._fields.index(name) for name in rule.present.split()]
    key_of = attrgetter(*rule.present.split(), *rule.equal.split())
    keys = [(key_of(marks), at) for at, marks in enumerate(items) if all(marks[field] for field in present)]
    counts = Counter(key for key, _ in keys)
    return {key: at for key, at in keys if counts[key] == 1}


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True) if text else 0
