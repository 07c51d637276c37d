"""The ranked queue of sites for one reader. It makes no request."""

from dataclasses import dataclass
from operator import attrgetter

from aggregator.comsemrel import url_words
from aggregator.discovery.cited_sites import Mention, Way, cited_sites, followed_sites
from aggregator.discovery.ranking import Prospect, blend, rank
from aggregator.discovery.reader_profile import Vocabulary, reader_profile
from aggregator.store.discovery.site_visits import load_visits
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.values.interests import Visit

_MOST_SITES = 300
_MENTIONS_READ = 10
_CONTEXT_WEIGHT = 0.25  # of the citing item's title, beside the link's own words


@dataclass(frozen=True, slots=True)
class Suggestion:
    site: str
    mentions: list[Mention]  # one for each story, weightiest first; none if the reader only named the site
    visit: Visit | None
    fit: float
    concepts: list[str]
    lowered_by: str

    @property
    def home(self) -> str:
        """Spelt as it was cited, since a site may answer on only one scheme, or only with `www.`."""
        if not self.mentions:
            return f"https://{self.site}/"
        scheme, _, rest = self.mentions[0].url.lower().partition("://")
        return f"{scheme}://{'www.' * rest.startswith('www.')}{self.site}/"

    def count(self, way: str, *, starred: bool | None = None) -> int:
        found = (each for each in self.mentions if each.way is Way(way))
        return sum(starred in (None, bool(each.entry.starred_at)) for each in found)


def suggestions(db: Connection, user_id: int) -> list[Suggestion]:
    """Best first, whether visited yet or not."""
    profile, visits = reader_profile(db, user_id), load_visits(db, user_id)
    weights = profile.own.sources
    known = followed_sites(db, user_id)
    mentioned = cited_sites(db, user_id, profile)
    cited = {site: _first_of_each(mentioned[site], "entry.story_id") for site in mentioned.keys() - known}
    # A footer cites one address from every item, and counts once.
    distinct = {site: _first_of_each(mentions, "url") for site, mentions in cited.items()}
    citations = {site: sum(each.weight for each in mentions) for site, mentions in distinct.items()}
    named = {site for site, weight in weights.items() if weight} - known
    sites = {*sorted(cited, key=lambda site: (-citations[site], site))[:_MOST_SITES], *named}
    followed = {subscription.url for subscription in list_subscriptions(db, user_id)}
    prospects = []
    for site in sites:
        visit = visits.get(site, Visit())
        if visit.feed_url not in followed:
            vector = _vector(visit, distinct.get(site, []))
            repeats = visit.repeats / (visit.compared or 1)
            prospects.append(Prospect(site, vector, citations.get(site, 0), repeats, weights.get(site, 0)))
    return [
        Suggestion(
            each.site,
            cited.get(each.site, []),
            visits.get(each.site),
            each.fit,
            list(dict.fromkeys(profile.words[concept] for concept in each.concepts)),
            each.lowered_by,
        )
        for each in rank(profile.vector, prospects)
    ]


def _first_of_each(mentions: list[Mention], attribute: str) -> list[Mention]:
    first: dict[object, Mention] = {}
    for mention in mentions:
        first.setdefault(attrgetter(attribute)(mention), mention)
    return list(first.values())


def visit_vector(visit: Visit) -> dict[str, float]:
    vectors = Vocabulary().vectors([(item.title, item.summary) for item in visit.items])
    return blend((vector, 1) for vector in vectors)


def _vector(visit: Visit, mentions: list[Mention]) -> dict[str, float]:
    if visit.items:
        return visit_vector(visit)
    vectors = Vocabulary().vectors
    mentions = mentions[:_MENTIONS_READ]
    links = vectors([(" ".join([each.anchor, *url_words(each.url)]), "") for each in mentions])
    titles = vectors([(each.entry.title, "") for each in mentions])
    return blend([*((link, 1.0) for link in links), *((title, _CONTEXT_WEIGHT) for title in titles)])
