"""The links that a measure's score for two pages rests on, the most telling first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, product, zip_longest

from aggregator.links.graph import LinkGraph, Node
from aggregator.links.pairwise import paths_to, vicinity

Way = Callable[[LinkGraph[Node], Node], list[Node]]  # a graph's `parents`, `children` or `neighbours`
Route = list[tuple[Node, Node]]  # links that mean something only together

_MOST_PAIRS_WALKED = 20_000


def adjacent(ways: Sequence[Way[Node]], graph: LinkGraph[Node], a: Node, b: Node) -> Iterator[Route[Node]]:
    """Both pages' own links, beginning with those that they share."""
    for way in ways:
        first, second = way(graph, a), way(graph, b)
        shared = set(first) & set(second)
        for page in first:
            if page in shared:
                yield _links(graph, way, a, page) + _links(graph, way, b, page)
        yield from _in_turn(
            [_links(graph, way, own, page) for page in pages if page not in shared]
            for own, pages in ((a, first), (b, second))
        )


def meetings(ways: Sequence[Way[Node]], graph: LinkGraph[Node], a: Node, b: Node) -> Iterator[Route[Node]]:
    """The shortest walks on which two walkers, stepping together from the two pages, meet."""
    walks: list[tuple[Node, Node, Route[Node]]] = [(a, b, [])]
    seen, steps = {(a, b)}, 0
    for (x, y, route), way in ((walk, way) for walk in walks for way in ways):  # grows as it is walked
        first, second = way(graph, x), way(graph, y)
        shared = set(second)
        for page in first:
            if page in shared:
                yield route + _links(graph, way, x, page) + _links(graph, way, y, page)
        steps += len(first) * len(second)
        if steps <= _MOST_PAIRS_WALKED:
            for p, q in product(first, second):
                if p != q and (p, q) not in seen:
                    seen.add((p, q))
                    walks.append((p, q, route + _links(graph, way, x, p) + _links(graph, way, y, q)))


def common_sources(graph: LinkGraph[Node], a: Node, b: Node) -> Iterator[Route[Node]]:
    """The shortest paths to both pages, from each page that has a path to both."""
    first, second = ({path[0]: path for path in reversed(list(paths_to(graph, end)))} for end in (a, b))
    sources = [source for source in first if source in second]
    for source in sorted(sources, key=lambda each: len(first[each]) + len(second[each])):
        yield [*pairwise(first[source]), *pairwise(second[source])]


def vicinities(graph: LinkGraph[Node], a: Node, b: Node) -> Iterator[Route[Node]]:
    """What joins the two, and then the rest of each vicinity that holds the other page."""
    for centre, other in ((a, b), (b, a)):
        around = vicinity(graph, centre)
        if around.parents(other):
            yield from adjacent([LinkGraph.neighbours], around, a, b)
            yield from ([edge] for edge in around.edges)


def _links(graph: LinkGraph[Node], way: Way[Node], start: Node, end: Node) -> Route[Node]:
    """The link that a step follows, forwards or backwards."""
    backwards = way is LinkGraph.parents or (way is LinkGraph.neighbours and start not in graph.parents(end))
    return [(end, start) if backwards else (start, end)]


def _in_turn(lists: Iterable[list[Route[Node]]]) -> Iterator[Route[Node]]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
