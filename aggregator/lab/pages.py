"""Every link measure for two pages, over one user's link graph, with the links that gave each score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from aggregator.comsemrel import Item
from aggregator.crawling.link_graph import MAX_CITATIONS, address_key, edges_around
from aggregator.grouping.urls import canonical_url
from aggregator.links.catalogue import MEASURES, Graph, Measure, Standings
from aggregator.links.graph import GraphTooLargeError, LinkGraph
from aggregator.links.grounds import Route
from aggregator.links.proximity import link_proximity
from aggregator.pages.blocks import content_links
from aggregator.store.discovery.coverage import entries_of_items
from aggregator.store.engine.database import Connection
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import load_item_pages
from aggregator.store.reading.stories import load_entries
from aggregator.values.citations import PlacedLink

PROXIMITY = "Link proximity"
_ALLOWANCE = 500_000  # someone is waiting
_MOST_PAGES_DRAWN = 14
_MOST_LINKS_DRAWN = 24
_MOST_CITERS_READ = 30

Link = tuple[int, int]


@dataclass(frozen=True, slots=True)
class GraphScore:
    measure: str
    meaning: str
    score: float | None = None  # None if refused, or if either page has no link that the measure reads
    refusal: str = ""
    links: tuple[Link, ...] = ()  # those that gave the score
    more_links: bool = False  # than can be drawn


@dataclass(frozen=True, slots=True)
class GraphComparison:
    ends: Link
    pages: int
    links: int
    scores: list[GraphScore]
    names: dict[int, str]  # of the ends, and of the pages in the scores' links

    def by_grounds(self) -> list[list[GraphScore]]:
        """The measures that rest on any links, with those together that rest on the same."""
        alike: dict[frozenset[Link], list[GraphScore]] = {}
        for each in self.scores:
            if each.links:
                alike.setdefault(frozenset(each.links), []).append(each)
        return list(alike.values())


def compare_in_graph(db: Connection, user_id: int, first: Item, second: Item) -> GraphComparison:
    """Over the links of this user's items around the two, and the two's own."""
    held_by = edges_around(db, user_id, [first.url, second.url])
    # An item without an address is still a page that links out.
    a, b = address_key(first.url) or 1, address_key(second.url) or 2
    ends = {a: first, b: second}
    own = [(end, link.url) for end, item in ((a, first), (b, second)) for link in item.level(1)]
    own_edges = [(end, key) for end, url in own if (key := address_key(url))]
    graph = LinkGraph([*own_edges, *held_by], _ALLOWANCE)
    scores = [_score(measure, graph, a, b) for measure in MEASURES]
    scores.append(_proximity(db, graph, held_by, a, b))
    holders = {held_by[link] for each in scores for link in each.links if link in held_by}
    # The graph follows an edit a moment later.
    names = dict.fromkeys(graph.index, "A link since removed") | {a: "First", b: "Second"}
    names |= _addresses([first.url, second.url, *(url for _, url in own)])
    names |= _names(db, user_id, holders) | {end: item.title for end, item in ends.items() if item.title}
    return GraphComparison((a, b), len(graph.index), len(graph.edges), scores, names)


def closeness(pages: Iterable[Sequence[PlacedLink]]) -> dict[frozenset[int], float]:
    """Link proximity, between the nodes of the graph."""
    keyed = (
        [replace(link, url=str(key)) for link in links[: 2 * MAX_CITATIONS] if (key := address_key(link.url))]
        for links in pages
    )
    return {frozenset(map(int, pair)): score for pair, score in link_proximity(keyed).items()}


def _score(measure: Measure, graph: Graph, a: int, b: int) -> GraphScore:
    found = GraphScore(measure.name, measure.meaning)
    if not measure.applies(graph, a, b):
        return found
    try:
        scores = measure.scores(graph)
        if isinstance(scores, Standings):
            found = replace(
                found, meaning=f"{found.meaning}: {scores.of_page[a]:.3g} and {scores.of_page[b]:.3g}"
            )
        score = scores[a, b]
        return _grounded(replace(found, score=score), measure.grounds(graph, a, b) if score else ())
    except GraphTooLargeError as error:
        return replace(found, refusal=str(error))


def _proximity(db: Connection, graph: Graph, held_by: Mapping[Link, int], a: int, b: int) -> GraphScore:
    found = GraphScore(PROXIMITY, "writers cite them close together")
    citers = [page for page in graph.parents(a) if (page, a) in held_by and (page, b) in held_by]
    if len(citers) > _MOST_CITERS_READ:
        return replace(found, refusal=f"{len(citers):,} pages cite both: too many for this measure.")
    item_ids = {held_by[page, a] for page in citers}
    fetched = load_item_pages(db, item_ids)
    pair = frozenset((a, b))
    scores = []
    for item_id, body in load_bodies(db, item_ids).items():
        versions = [content_links(body.content, ""), fetched[item_id].links if item_id in fetched else ()]
        scores += [close[pair] for links in versions if pair in (close := closeness([links]))][:1]
    if not scores:
        return found
    routes = ([(page, a), (page, b)] for page in citers)
    return _grounded(replace(found, score=sum(scores) / len(scores)), routes)


def _grounded(found: GraphScore, routes: Iterable[Route[int]]) -> GraphScore:
    drawn: dict[Link, None] = {}
    for route in routes:
        more = drawn | dict.fromkeys(route)
        if len(more) > _MOST_LINKS_DRAWN or len(set(chain(*more))) > _MOST_PAGES_DRAWN:
            return replace(found, links=tuple(drawn), more_links=True)
        drawn = more
    return replace(found, links=tuple(drawn))


def _names(db: Connection, user_id: int, item_ids: set[int]) -> dict[int, str]:
    """The titles of these items, and the addresses of what they link to."""

    def urls() -> Iterator[str]:
        for body in load_bodies(db, item_ids).values():
            yield from (link.url for link in body.links[: 2 * MAX_CITATIONS])
        for page in load_item_pages(db, item_ids).values():
            yield from (link.url for link in page.links)
            yield from (url for link in chain(*page.deeper) for url in (link.url, link.found_on))

    entries = load_entries(db, user_id, entries_of_items(db, user_id, item_ids))
    titles = {key: each.title or each.url for each in entries if (key := address_key(each.url))}
    return _addresses(urls()) | titles


def _addresses(urls: Iterable[str]) -> dict[int, str]:
    return {key: canonical_url(url) for url in urls if (key := address_key(url))}
