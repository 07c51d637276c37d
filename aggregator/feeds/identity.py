"""Tell which of a feed's items have been seen before.

No one field will do: guids are regenerated, reused or absent, links move, titles are corrected.
So five fields are compared, in combinations from the surest to the weakest. Where that leaves
doubt the item counts as new, because showing one twice is better than overwriting another.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from aggregator.feeds.urls import clean_url, comparable_url
from aggregator.values import Enclosure, FeedItem


class Fingerprint(NamedTuple):
    """An item's fields as 64-bit numbers; 0 is a field that it lacks."""

    guid: int  # positive if it looks minted for one item, negative if it could be a counter or a label
    link: int
    title: int
    date: int
    text: int


class Identity(NamedTuple):
    fingerprint: Fingerprint
    revision: int
    written: int | None  # changes only when the publisher changes the item


class _Guids(Enum):
    """When a rule may join two items whose guids differ."""

    ALWAYS = auto()
    IF_UNSTABLE = auto()  # no item of this poll kept its guid
    IF_REGENERATED = auto()  # that, and a surer rule has found an item under a new one


@dataclass(frozen=True, slots=True)
class _Rule:
    present: str  # fields that must be there and agree
    equal: str = ""  # fields that must agree, if only by both being absent
    guids: _Guids = _Guids.ALWAYS
    own: str = ""  # fields that no other item shares; a lone item gives no sign of that
    renewed: str = ""  # a field that the feed has changed on all its items at once
    same_day: bool = False  # or it may be the next day's notice
    lone: bool = False  # only in a feed of one item, where `own` cannot be judged
    minted: bool = False  # the guid cannot be a place in the list


# A hash, a UUID or a database's row number, but not a date.
_MINTED = re.compile(r"[0-9a-f]{12}|(?<!\d)\d{5,7}(?!\d)")
_SAME_DAY_SECONDS = 20 * 3600
_RULES = (
    _Rule("guid", "link title date"),  # edited text
    _Rule("date", "link title text"),  # a new guid
    _Rule("title", "link text", _Guids.IF_UNSTABLE),  # a new guid, and a new date or none
    _Rule("guid title text"),
    _Rule("guid title", "link"),
    _Rule("guid title date"),
    _Rule("guid text", "link date"),
    *(_Rule(f"guid {field}", own=field) for field in Fingerprint._fields[1:]),
    *(_Rule(f"guid {field}", minted=True) for field in Fingerprint._fields[1:]),
    _Rule("guid link", lone=True),
    _Rule("guid date", "link", lone=True),
    _Rule("guid date text", lone=True),
    _Rule("title date", "link"),
    _Rule("link date text"),
    _Rule("title date text"),  # the site moved
    _Rule("link date", own="link date"),  # an edit, where the guid is a hash of the words
    _Rule("date text", own="date text"),  # a new title, where the guid is a link made from it
    _Rule("title date", guids=_Guids.IF_UNSTABLE, own="title"),
    _Rule("title text", "date", _Guids.IF_UNSTABLE, own="title"),
    _Rule("title", "text", _Guids.IF_UNSTABLE, own="title", renewed="link"),
    _Rule("title", "link date", _Guids.IF_REGENERATED),
    _Rule("link title", guids=_Guids.IF_REGENERATED, same_day=True),
    _Rule("link title", guids=_Guids.IF_REGENERATED, renewed="date"),
    _Rule("link text", guids=_Guids.IF_REGENERATED, own="text"),
    _Rule("link date", guids=_Guids.IF_UNSTABLE, own="link"),
    _Rule("link", guids=_Guids.IF_REGENERATED, own="link", same_day=True),
)
_GUID_ALONE = _Rule("guid", minted=True)  # a live story, rewritten and moved


def fingerprint_of(item: FeedItem) -> Fingerprint:
    guid_url = clean_url(item.guid) if item.guid.startswith("http") else ""
    guid = abs(digest(comparable_url(guid_url) if guid_url else item.guid)) >> 1
    # By name alone: hosts put tokens that expire in the query and the folders.
    files = [each.url for each in item.enclosures[:1]] + [item.image_url]
    names = "".join(file.partition("?")[0].rpartition("/")[2] for file in files)
    return Fingerprint(
        guid=guid if _MINTED.search(item.guid) else -guid,
        link=digest(comparable_url(item.url) if item.url else ""),
        title=digest(item.title.casefold()),
        date=int(item.published.timestamp()) if item.published else 0,
        text=digest((item.text or item.image_url) + names),
    )


def revision_of(item: FeedItem) -> int:
    """A number that changes when anything shown of the item does."""
    shown = (item.title, item.url, item.author, item.content, item.image_url, item.comments_url)
    return digest("\n".join((*shown, *(f"{each.url} {each.type}" for each in item.enclosures))))


def identify(item: FeedItem, fingerprint: Fingerprint) -> Identity:
    written = item.written
    as_written = digest("\n".join((written.title, written.details, *written.bodies))) if written else None
    return Identity(fingerprint, revision_of(item), as_written)


def distinct(items: Iterable[FeedItem]) -> list[tuple[FeedItem, Fingerprint]]:
    """The items with their fingerprints, less those that the document repeats."""
    seen: set[tuple[Fingerprint, str, tuple[Enclosure, ...]]] = set()
    kept = []
    for item in items:
        fingerprint = fingerprint_of(item)
        forms = [
            (fingerprint._replace(guid=0) if fingerprint.date else fingerprint, item.content, item.enclosures)
        ]
        if fingerprint.guid and fingerprint.link:
            forms.append((fingerprint._replace(date=-1), "", ()))
        if seen.isdisjoint(forms):
            kept.append((item, fingerprint))
            seen.update(forms)
    # Items that differ only in their links or files are told apart by those.
    alike = Counter(fingerprint for _, fingerprint in kept)
    return [
        (
            item,
            fingerprint
            if alike[fingerprint] == 1
            else fingerprint._replace(text=digest(f"{item.content}{item.enclosures}")),
        )
        for item, fingerprint in kept
    ]


def match(incoming: Sequence[Fingerprint], known: Sequence[Fingerprint]) -> dict[int, int]:
    """For each incoming item seen before, its position and that of the known one. One to one."""
    exact = {fingerprint: position for position, fingerprint in enumerate(known)}
    matched = {
        new: exact.pop(fingerprint) for new, fingerprint in enumerate(incoming) if fingerprint in exact
    }
    guids_hold = not {each[:3] for each in incoming if each.guid}.isdisjoint(each[:3] for each in known)
    is_lone = len(incoming) == len(known) == 1
    regenerated = False
    for rule in (*_RULES, _GUID_ALONE):
        taken = set(matched.values())
        if not _share_a_field(_others(incoming, matched), _others(known, taken)):
            break  # as in most polls: the rest are plainly new, or have left the list
        if (rule.own and is_lone) or (rule.lone and not is_lone):
            continue
        trust_guids = (rule.guids is not _Guids.ALWAYS and guids_hold) or (
            rule.guids is _Guids.IF_REGENERATED and not regenerated
        )
        found = {
            new: old
            for new, old in _pairs(incoming, known, rule)
            if new not in matched and old not in taken
            if not (trust_guids and _guids_differ(incoming[new], known[old]))
        }
        if rule is _GUID_ALONE and 2 * len(found) > len(incoming):
            break  # so many would mean that the guids name places in the list
        matched |= found
        regenerated |= any(
            _guids_differ(incoming[new], known[old]) and incoming[new].date == known[old].date
            for new, old in found.items()
        )
    return matched


def _others(items: Sequence[Fingerprint], positions: Container[int]) -> list[Fingerprint]:
    return [each for at, each in enumerate(items) if at not in positions]


def _share_a_field(ours: Sequence[Fingerprint], theirs: Sequence[Fingerprint]) -> bool:
    """Every rule needs one."""
    fields = zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=False)
    return any(not set(filter(None, one)).isdisjoint(other) for one, other in fields)


def _pairs(
    incoming: Sequence[Fingerprint], known: Sequence[Fingerprint], rule: _Rule
) -> list[tuple[int, int]]:
    known_by_key = _by_unique_key(known, rule)
    pairs = [
        (new, old)
        for key, new in _by_unique_key(incoming, rule).items()
        if (old := known_by_key.get(key)) is not None
        if not rule.minted or incoming[new].guid > 0
        if not rule.same_day or _on_one_day(incoming[new], known[old])
    ]
    if rule.renewed:
        value = attrgetter(rule.renewed)
        if len(pairs) < 2 or not set(map(value, incoming)).isdisjoint(map(value, known)):
            return []
    return pairs


def _by_unique_key(items: Sequence[Fingerprint], rule: _Rule) -> dict[object, int]:
    """A key that several items share identifies none of them."""
    present = [Fingerprint._fields.index(name) for name in rule.present.split()]
    key_of = attrgetter(*rule.present.split(), *rule.equal.split())
    keys = [
        (key_of(fingerprint), at)
        for at, fingerprint in enumerate(items)
        if all(fingerprint[field] for field in present)
    ]
    counts = Counter(key for key, _ in keys)
    unique: dict[object, int] = {key: at for key, at in keys if counts[key] == 1}
    for value in map(attrgetter, rule.own.split()):
        holders = Counter(map(value, items))
        unique = {key: at for key, at in unique.items() if holders[value(items[at])] == 1}
    return unique


def _guids_differ(one: Fingerprint, other: Fingerprint) -> bool:
    return bool(one.guid and other.guid and one.guid != other.guid)


def _on_one_day(one: Fingerprint, other: Fingerprint) -> bool:
    return not (one.date and other.date) or abs(one.date - other.date) < _SAME_DAY_SECONDS


def digest(text: str) -> int:
    octets = text.encode(errors="surrogatepass")  # JSON can hold half an emoji
    return int.from_bytes(blake2b(octets, digest_size=8).digest(), signed=True) if text else 0
