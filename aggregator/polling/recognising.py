"""Which of a poll's items are stored already, and which were edited, whatever version stored them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from aggregator import __version__
from aggregator.feeds.identity import Fingerprint, Identity, match
from aggregator.feeds.revisions import says_the_same
from aggregator.store.engine.database import Connection
from aggregator.store.items.items import load_items
from aggregator.store.items.sightings import Sighting
from aggregator.values import FeedItem


def sighting_of(identity: Identity) -> Sighting:
    return Sighting(None, *identity, __version__)


def recognise(
    db: Connection, items: Sequence[FeedItem], listed: Sequence[Sighting], known: Sequence[Sighting]
) -> dict[int, int]:
    """For each item seen before, its position and that of the known one. `listed` describes `items`."""
    if not known:
        return {}
    # An item that is written as before has today's fingerprint, whatever cleaning made of it then.
    today = {each.written: each.fingerprint for each in listed if each.written}
    matched = match(
        [Fingerprint(*each.fingerprint) for each in listed],
        [Fingerprint(*today.get(each.written or 0, each.fingerprint)) for each in known],
    )
    taken = set(matched.values())
    unmatched = {new: _uncleaned_fields(each) for new, each in enumerate(listed) if new not in matched}
    wanted = set(unmatched.values())
    candidates: defaultdict[tuple[int, int, int], dict[int, int]] = defaultdict(dict)
    for old, each in enumerate(known):
        if old not in taken and each.item_id and each.version != __version__:
            candidates[_uncleaned_fields(each)][each.item_id] = old
    stored = load_items(db, (key for fields in wanted for key in candidates[fields]))
    for new, fields in unmatched.items():
        same = (key for key in candidates[fields] if key in stored and says_the_same(stored[key], items[new]))
        if key := next(same, None):
            matched[new] = candidates[fields].pop(key)
    return matched


def edited_among(
    db: Connection, seen: Sequence[tuple[FeedItem, Sighting, Sighting]]
) -> Mapping[int, FeedItem]:
    """By id, the edited ones among items given with their earlier and present sightings."""
    differing, doubtful = {}, set()
    for item, before, now in seen:
        is_rewritten = now.written is None or now.written != before.written
        if before.item_id and is_rewritten and now.revision != before.revision:
            differing[before.item_id] = item
            if before.version != now.version:
                doubtful.add(before.item_id)
    same = {key for key, stored in load_items(db, doubtful).items() if says_the_same(stored, differing[key])}
    return {key: item for key, item in differing.items() if key not in same}


def _uncleaned_fields(sighting: Sighting) -> tuple[int, int, int]:
    fingerprint = Fingerprint(*sighting.fingerprint)
    return fingerprint.guid, fingerprint.link, fingerprint.date
