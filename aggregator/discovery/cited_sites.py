"""The sites that a reader's starred and read items lead to, from stored links alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from aggregator.crawling.link_graph import MAX_CITATIONS, address_key
from aggregator.discovery.reader_profile import ReaderProfile
from aggregator.grouping.urls import unwrap
from aggregator.links.proximity import SAME_PARAGRAPH, link_proximity
from aggregator.pages.blocks import content_links
from aggregator.store.discovery.coverage import entries_of_items, latest_addresses
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import load_item_pages
from aggregator.store.links.neighbours import links_touching, telling_addresses
from aggregator.store.reading.stories import Entry, load_entries
from aggregator.values.interests import site_of

_MOST_LIKED_PAGES = 500
_MOST_CITERS = 40
_INDIRECT = 0.5  # of a direct citation
_ITEMS_TO_TELL_A_HOME = 10
# Everyone links to these, and none has a feed of its own.
_PLATFORM = re.compile(
    r"((\w\w?|docs|maps|mobile|old|open|play)\.)*"
    r"((amazon|ebay|google|pinterest)(\.com?)?\.[a-z]{2,3}|(apps|itunes|music|podcasts)\.apple\.com"
    r"|(discord|facebook|github|imgur|instagram|linkedin|patreon|paypal|reddit|spotify|tiktok|tinyurl|twitter"
    r"|vimeo|whatsapp|x|youtube)\.com|bit\.ly|bsky\.app|discord\.gg|doi\.org|t\.co|t\.me|threads\.(com|net)"
    r"|wikipedia\.org|youtu\.be)"
)
# A brief host and a code, such as exm.pl/3gUx9Tq: where it leads is not known.
_SHORT_LINK = re.compile(r"https?://\w{1,6}\.[a-z]{2}/(?=[a-z]*[A-Z0-9])(?=\d*[A-Za-z])[A-Za-z0-9]{4,12}")


class Way(Enum):
    CITED = "cited"  # by an item that the reader starred or read
    BESIDE = "beside"  # cited close to such an item, or to a page that it cites
    CITING = "citing"  # the site's own article links to one of those


class Mention(NamedTuple):
    url: str
    anchor: str
    way: Way
    entry: Entry  # that holds the link
    weight: float
    from_feed: bool  # and not from a fetched page


def cited_sites(db: Connection, user_id: int, profile: ReaderProfile) -> dict[str, list[Mention]]:
    """Each site's mentions, weightiest first."""
    direct = list(_cited(db, profile))
    sites = defaultdict(list)
    for mention in sorted([*direct, *_near(db, user_id, profile, direct)], key=lambda each: -each.weight):
        trust = 1 + profile.own.sources.get(site_of(mention.entry.site_url or mention.entry.feed_url), 0)
        if trust > 0 and may_have_feed(mention.url):
            sites[site_of(mention.url)].append(mention._replace(weight=mention.weight * trust))
    return dict(sites)


def may_have_feed(url: str) -> bool:
    site = site_of(url) if url.lower().startswith(("http://", "https://")) else ""
    return bool(site) and not _PLATFORM.fullmatch(site) and not _SHORT_LINK.fullmatch(url)


def followed_sites(db: Connection, user_id: int) -> set[str]:
    """With the host that most of a feed's articles are on, and the domains above: rss.x.org follows x.org."""
    sites = set()
    for subscription in list_subscriptions(db, user_id):
        hosts = Counter(map(site_of, latest_addresses(db, subscription.feed_id, _ITEMS_TO_TELL_A_HOME)))
        sites |= {site_of(subscription.url), site_of(subscription.site_url)}
        sites |= {host for host, count in hosts.items() if count > hosts.total() / 2}
    return sites | {site.partition(".")[2] for site in sites}


def _cited(db: Connection, profile: ReaderProfile) -> Iterator[Mention]:
    item_ids = [entry.item_id for entry, _ in profile.attended]
    pages = load_item_pages(db, item_ids)
    links = {key: body.links for key, body in load_bodies(db, item_ids).items()}
    for entry, weight in profile.attended:
        # An item's own address is a citation too, when its feed collects from many sites.
        yield Mention(unwrap(entry.url), entry.title, Way.CITED, entry, weight, True)
        page = pages.get(entry.item_id)
        for found, from_feed in ((links[entry.item_id], True), (page.links if page else (), False)):
            for link in found[:MAX_CITATIONS]:
                if link.anchor:  # a bare picture is a button or an advert
                    yield Mention(unwrap(link.url), link.anchor, Way.CITED, entry, weight, from_feed)


def _near(db: Connection, user_id: int, profile: ReaderProfile, direct: list[Mention]) -> Iterator[Mention]:
    """From the reader's other items that cite one of the same pages."""
    liked: dict[int | None, float] = {}
    for mention in direct[:_MOST_LIKED_PAGES]:
        liked.setdefault(address_key(mention.url), mention.weight * _INDIRECT)
    telling = telling_addresses(db, user_id, [key for key in liked if key])
    attended = {entry.item_id for entry, _ in profile.attended}
    citers: dict[int, float] = {}
    for link in links_touching(db, user_id, telling):
        if link.target in telling and link.item_id not in attended:
            citers[link.item_id] = max(liked[link.target], citers.get(link.item_id, 0))
    bodies = load_bodies(db, sorted(citers, key=lambda key: (-citers[key], -key))[:_MOST_CITERS])
    for entry in load_entries(db, user_id, entries_of_items(db, user_id, bodies)):
        yield Mention(unwrap(entry.url), entry.title, Way.CITING, entry, citers[entry.item_id], True)
        links = content_links(bodies[entry.item_id].content, entry.url)[:MAX_CITATIONS]
        anchors, keys = (
            {link.url: link.anchor for link in links},
            {a.url: address_key(a.url) for a in links},
        )
        for ends, closeness in link_proximity([links]).items():
            for known, other in (ends, ends[::-1]):
                if closeness >= SAME_PARAGRAPH and keys[known] in telling and keys[other] not in telling:
                    weight = closeness * liked[keys[known]]
                    yield Mention(unwrap(other), anchors[other], Way.BESIDE, entry, weight, True)
