"""What to read beside a story: the user's related stories, and the pages that its sources cite."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from aggregator.crawling.link_graph import MAX_CITATIONS, address_key
from aggregator.errors import InputError
from aggregator.grouping.linkage import JOINING
from aggregator.grouping.urls import canonical_url
from aggregator.links.proximity import SAME_PARAGRAPH, SAME_SECTION, SAME_SENTENCE, link_proximity
from aggregator.processes.aside import aside
from aggregator.store.engine.database import Connection
from aggregator.store.items.items import load_bodies
from aggregator.store.links import neighbours
from aggregator.store.links.item_pages import load_item_pages
from aggregator.store.reading.stories import Story, get_story, load_stories
from aggregator.values.citations import PlacedLink

if TYPE_CHECKING:
    from aggregator.pages.blocks import content_links
else:
    content_links = aside("aggregator.pages.blocks:content_links")

SHOWN = 5
_MOST_MEMBERS = 20
_NEARNESS = {SAME_SENTENCE: "sentence", SAME_PARAGRAPH: "paragraph", SAME_SECTION: "section"}


@dataclass(frozen=True, slots=True)
class RelatedStory:
    story_id: int
    title: str
    reason: str


@dataclass(frozen=True, slots=True)
class BackgroundPage:
    url: str
    title: str
    reason: str


@dataclass(frozen=True, slots=True)
class Related:
    stories: list[RelatedStory]
    background: list[BackgroundPage]


@dataclass(frozen=True, slots=True)
class _Citing:
    """One text of one of the story's sources, with its links by address."""

    outlet: str
    links: list[tuple[int, PlacedLink]]


def related_to_story(db: Connection, user_id: int, story_id: int) -> Related:
    """Drawn from this user's items alone. Raises NotFoundError for a story that is not theirs."""
    story = get_story(db, user_id, story_id)
    own, texts = _read_sources(db, story)
    cited = {address for text in texts for address, _ in text.links} - own
    cited = neighbours.telling_addresses(db, user_id, cited)
    return Related(_related_stories(db, user_id, story, own, cited), _background(texts, cited))


def _read_sources(db: Connection, story: Story) -> tuple[set[int], list[_Citing]]:
    """The story's own addresses, and what its members cite."""
    members = story.entries[:_MOST_MEMBERS]
    bodies = load_bodies(db, (entry.item_id for entry in members))
    pages = load_item_pages(db, bodies)
    own = [entry.url for entry in story.entries] + [page.canonical_url for page in pages.values()]
    texts = []
    for entry in members:
        body, page = bodies[entry.item_id], pages.get(entry.item_id)
        for links in (_placed(body.content, entry.url) if body.links else [], page.links if page else []):
            keyed = [(key, link) for link in links[:MAX_CITATIONS] if (key := address_key(link.url))]
            # A copy repeats its original's links, and so is no second source for them.
            texts.append(_Citing("" if entry.is_copy else entry.outlet, keyed))
    return {key for url in own if (key := address_key(url))}, texts


def _placed(content: str, url: str) -> list[PlacedLink]:
    try:
        return content_links(content, url)
    except InputError:  # past the limits on size
        return []


def _related_stories(
    db: Connection, user_id: int, story: Story, own: set[int], cited: set[int]
) -> list[RelatedStory]:
    weights: defaultdict[int, float] = defaultdict(float)
    reasons = defaultdict(list)
    for other, weight, reason in _ties(db, user_id, story, own, cited):
        if other != story.id:
            weights[other] += weight
            reasons[other].append(reason)
    best = sorted(weights, key=lambda other: (-weights[other], -other))[: 2 * SHOWN]
    shown = [other for other in load_stories(db, user_id, best) if not other.muted][:SHOWN]
    return [RelatedStory(other.id, other.lead.title, " ".join(reasons[other.id])) for other in shown]


def _ties(
    db: Connection, user_id: int, story: Story, own: set[int], cited: set[int]
) -> Iterator[tuple[int, float, str]]:
    """Each way in which another story is tied to this one. A direct link weighs 1, and the rest less."""
    for other in {edge.story_id for edge in neighbours.stories_at(db, user_id, cited)}:
        yield other, 1, "This story links to it."

    telling = neighbours.telling_addresses(db, user_id, own)
    citers = {edge.story_id for edge in neighbours.stories_citing(db, user_id, telling)} - {story.id}
    for other in citers:
        yield other, 1, "It links to this story."

    # What only one feed cites, again and again, is usually its sign-off.
    shared = neighbours.cited_across_feeds(db, user_id, cited)
    coupled = Counter(edge.story_id for edge in neighbours.stories_citing(db, user_id, shared))
    for other, count in coupled.items():
        pages = "a page" if count == 1 else f"{count} pages"
        yield other, count / (count + 1), f"It cites {pages} that this story also cites."

    for other, count in _co_cited(db, user_id, citers).items():
        # One round-up that links to both says little.
        if count > 1:
            yield other, count / (count + 2), f"{count} of your other stories link to both."

    item_ids = [entry.item_id for entry in story.entries]
    for other, score in neighbours.stories_worded_alike(db, user_id, item_ids, JOINING).items():
        yield other, score, "Its wording is similar."


def _co_cited(db: Connection, user_id: int, citers: set[int]) -> Counter[int]:
    """For each story, how many of the citing stories link to it."""
    citing = defaultdict(set)
    for citer, address in neighbours.cited_by_stories(db, user_id, citers):
        citing[address].add(citer)
    by_story: defaultdict[int, set[int]] = defaultdict(set)
    for other, address in neighbours.stories_at(db, user_id, citing.keys()):
        by_story[other] |= citing[address] - {other}
    return Counter({other: len(found) for other, found in by_story.items()})


def _background(texts: list[_Citing], cited: set[int]) -> list[BackgroundPage]:
    outlets = defaultdict(set)
    mentions = defaultdict(list)
    for text in texts:
        for address, link in text.links:
            mentions[address].append(link)
            if text.outlet and address in cited:
                outlets[address].add(text.outlet)
    shared = {address: mentions[address][0].url for address in outlets if len(outlets[address]) > 1}
    titles = {url: _title(mentions[address]) for address, url in shared.items()}
    proximity = link_proximity(
        [replace(link, url=shared[address]) for address, link in text.links if address in shared]
        for text in texts
    )
    nearest: dict[str, tuple[float, str]] = dict.fromkeys(titles, (0.0, ""))
    for (first, second), closeness in proximity.items():
        nearest[first] = max(nearest[first], (closeness, second))
        nearest[second] = max(nearest[second], (closeness, first))

    pages = []
    for address in sorted(shared, key=lambda key: (-nearest[shared[key]][0], -len(outlets[key])))[:SHOWN]:
        url = shared[address]
        closeness, beside = nearest[url]
        unit = next((unit for least, unit in _NEARNESS.items() if closeness >= least), None)
        where = f", in the same {unit} as “{titles[beside]}”" if unit else ""
        pages.append(
            BackgroundPage(
                url, titles[url], f"Cited by {len(outlets[address])} of this story's sources{where}."
            )
        )
    return pages


def _title(mentions: list[PlacedLink]) -> str:
    """The fullest words that a source gave the link; "here" and "said" tell less than the address does."""
    anchor = max((link.anchor for link in mentions), key=len)
    return anchor if len(anchor) > 8 else canonical_url(mentions[0].url)
