"""What the contributors follow. It is worked out when needed, so a withdrawal leaves nothing behind."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aggregator.discovery.readers.admission import is_ordinary
from aggregator.discovery.readers.scoring import GROUP, Audience
from aggregator.settings import Settings
from aggregator.store.discovery import contributors
from aggregator.store.discovery.contributors import Follow
from aggregator.store.discovery.site_visits import forget_feed_visits
from aggregator.store.engine.database import Connection


class PooledFeed(NamedTuple):
    url: str
    title: str  # the publisher's
    site_url: str
    audience: Audience


def feed_key(url: str) -> str:
    """The same with either scheme, and with or without `www.` or a last slash."""
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def pooled_feeds(db: Connection, settings: Settings, without: int | None = None) -> dict[str, PooledFeed]:
    """By key, those that enough contributors follow, not counting the user `without`."""
    if not settings.discovery.other_readers:
        return {}
    follows = [each for each in contributors.contributed(db) if each.user_id != without]
    bits = {user_id: 1 << place for place, user_id in enumerate({each.user_id for each in follows})}
    by_key = defaultdict(list)
    for follow in follows:
        by_key[feed_key(follow.url)].append(follow)
    pool = {}
    for key, alike in by_key.items():
        counted = _counted(alike) if len(alike) >= GROUP else []
        if len(followers := {bits[each.user_id] for each in counted}) >= GROUP:
            starrers = {bits[each.user_id] for each in counted if each.starred}
            shown = min(counted, key=lambda each: (not each.url.startswith("https:"), each.url))
            pool[key] = PooledFeed(
                shown.url, shown.title, shown.site_url, Audience(sum(followers), sum(starrers))
            )
    return pool


def _counted(alike: Sequence[Follow]) -> list[Follow]:
    """A mark holds for every spelling of the address that its user follows."""
    marking = {each.user_id for each in alike if each.private}
    return [each for each in alike if each.user_id not in marking and not each.paused and is_ordinary(each)]


def contribute(db: Connection, settings: Settings, user_id: int, consent: bool) -> None:
    """Consent cannot be given ahead of the administrator's, but can always be withdrawn."""
    contributors.set_consent(db, user_id, consent and settings.discovery.other_readers)
    forget_starting_points(db, settings)


def mark_private(
    db: Connection, settings: Settings, user_id: int, subscription_ids: Iterable[int], private: bool
) -> None:
    contributors.set_private(db, user_id, subscription_ids, private)
    forget_starting_points(db, settings)


def forget_starting_points(db: Connection, settings: Settings) -> None:
    """Delete what anyone's crawler stored about feeds that are no longer in the pool."""
    forget_feed_visits(db, keep={each.url for each in pooled_feeds(db, settings).values()})
