"""The feeds that other readers suggest to one reader. It makes no request."""

from dataclasses import dataclass
from datetime import datetime

from aggregator.discovery.ranking import Prospect, rank
from aggregator.discovery.reader_profile import reader_profile
from aggregator.discovery.readers.admission import is_plain_address
from aggregator.discovery.readers.pool import PooledFeed, feed_key, pooled_feeds
from aggregator.discovery.readers.scoring import score_feeds
from aggregator.discovery.suggest import visit_vector
from aggregator.errors import InputError
from aggregator.library.following import subscribe
from aggregator.settings import Settings
from aggregator.store.discovery.site_visits import load_visits
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import Subscription, list_subscriptions
from aggregator.values.interests import Visit, site_of

_LISTED = 20


@dataclass(frozen=True, slots=True)
class SharedFeed:
    url: str
    title: str
    site: str
    beside: Subscription | None  # of the reader's own feeds, the one whose followers most often have this
    starred: bool
    visit: Visit | None
    concepts: list[str]


def from_other_readers(db: Connection, settings: Settings, user_id: int) -> list[SharedFeed]:
    """Best first."""
    pool = pooled_feeds(db, settings, without=user_id)
    if not pool:
        return []
    profile, visits = reader_profile(db, user_id), load_visits(db, user_id)
    own = {feed_key(each.url): each for each in list_subscriptions(db, user_id)}
    homes = {feed_key(each.site_url) for each in own.values() if each.site_url}
    liking = profile.learned.sources | profile.own.sources
    weights = {key: 1 + liking.get(site_of(each.site_url or each.url), 0) for key, each in own.items()}
    wanted = [
        each
        for each in score_feeds(weights, {key: feed.audience for key, feed in pool.items()})
        if feed_key(pool[each.feed].site_url) not in homes and liking.get(_site(pool[each.feed]), 0) >= 0
    ]
    found = []
    for scored in wanted[:_LISTED]:
        feed = pool[scored.feed]
        visit = visits.get(feed.url, Visit())
        (match,) = rank(profile.vector, [Prospect(feed.url, visit_vector(visit), 0, 0, 0)])
        score = scored.score * (1 + match.fit) * (1 - visit.repeats / (visit.compared or 1) / 2)
        shared = SharedFeed(
            feed.url,
            feed.title or _site(feed),
            _site(feed),
            own.get(scored.beside),
            scored.starred,
            visits.get(feed.url),
            list(dict.fromkeys(profile.words[concept] for concept in match.concepts)),
        )
        found.append((score, shared))
    return [shared for _, shared in sorted(found, key=lambda pair: -pair[0])]


def follow_shared(db: Connection, settings: Settings, user_id: int, url: str, now: datetime) -> str:
    """Subscribe, and return the feed's name. Others chose the address, so it may not be a private one."""
    feed = pooled_feeds(db, settings, without=user_id).get(feed_key(url))
    if not feed:
        raise InputError("That feed is no longer suggested.")
    subscribe(db, user_id, feed.url, now)
    return feed.title or _site(feed)


def _site(feed: PooledFeed) -> str:
    home = site_of(feed.site_url)
    return home if is_plain_address(f"https://{home}/") else site_of(feed.url)
