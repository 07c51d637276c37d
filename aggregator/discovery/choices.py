"""What a reader does with suggestions: following a site, and weighing sites and concepts."""

from datetime import datetime

from aggregator.errors import InputError
from aggregator.library.access import may_fetch_private
from aggregator.library.following import subscribe
from aggregator.store.accounts.users import User
from aggregator.store.discovery.interests import Kind
from aggregator.store.discovery.site_visits import load_visits
from aggregator.store.engine.database import Connection
from aggregator.values.interests import concept_key, site_of


def follow_site(db: Connection, user: User, site: str, now: datetime) -> str:
    """Subscribe to the feed that the visit found, and return its name."""
    visit = load_visits(db, user.id).get(site)
    if not visit or not visit.feed_url:
        raise InputError("No feed is known for that site.")
    # The site chose this address, so it gets no more trust than the visit had.
    subscribe(db, user.id, visit.feed_url, now, allow_private=visit.private and may_fetch_private(user))
    return visit.title or site


def weight_key(kind: Kind, text: str) -> str:
    key = concept_key(text) if kind == "concepts" else site_of(text)
    if not key:
        raise InputError("Give a site as its address or its name, such as example.org.")
    return key
