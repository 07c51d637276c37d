"""Every measure of two pages that needs only the graph, for the lab and its table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from aggregator.links import measures
from aggregator.links.graph import LinkGraph
from aggregator.links.grounds import Route, Way, adjacent, common_sources, meetings, vicinities
from aggregator.links.pairwise import Companion, MatchSim, PageSim
from aggregator.links.standing import hits, pagerank

Graph = LinkGraph[int]


class Scores(Protocol):
    def __getitem__(self, pair: tuple[int, int], /) -> float: ...


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    meaning: str  # completes "How far"
    needs: Way[int]  # there is no evidence unless both pages have some of these
    scores: Callable[[Graph], Scores]
    grounds: Callable[[Graph, int, int], Iterator[Route[int]]]

    def applies(self, graph: Graph, a: int, b: int) -> bool:
        return bool(self.needs(graph, a) and self.needs(graph, b))


@dataclass(frozen=True, slots=True)
class Standings:
    """Two pages' own scores as a measure of the pair: the smaller over the larger."""

    of_page: Mapping[int, float]

    def __getitem__(self, pair: tuple[int, int]) -> float:
        low, high = sorted(self.of_page.get(page, 0.0) for page in pair)
        return low and low / high


_IN, _OUT, _ANY = LinkGraph.parents, LinkGraph.children, LinkGraph.neighbours

MEASURES = (
    Measure(
        "Co-citation", "the same pages link to both", _IN, measures.co_citation, partial(adjacent, [_IN])
    ),
    Measure("SimRank", "alike pages link to them", _IN, measures.simrank, partial(meetings, [_IN])),
    Measure("MatchSim", "the pages that link to them pair off", _IN, MatchSim, partial(meetings, [_IN])),
    Measure("Coupling", "both link to the same pages", _OUT, measures.coupling, partial(adjacent, [_OUT])),
    Measure(
        "Reverse SimRank",
        "they link to alike pages",
        _OUT,
        measures.reverse_simrank,
        partial(meetings, [_OUT]),
    ),
    Measure(
        "Amsler",
        "both have the same neighbours, either way",
        _ANY,
        measures.amsler,
        partial(adjacent, [_ANY]),
    ),
    Measure(
        "P-Rank",
        "SimRank and its reverse hold together",
        _ANY,
        measures.p_rank,
        partial(meetings, [_IN, _OUT]),
    ),
    Measure(
        "C-Rank", "they have alike neighbours, either way", _ANY, measures.c_rank, partial(meetings, [_ANY])
    ),
    Measure("Companion", "each is an authority around the other", _ANY, Companion, vicinities),
    Measure("PageSim", "the same pages pass PageRank to both", _ANY, PageSim, common_sources),
    Measure(
        "PageRank",
        "their ranks are equal",
        _IN,
        lambda graph: Standings(pagerank(graph)),
        partial(adjacent, [_IN]),
    ),
    Measure(
        "HITS",
        "their authority is equal",
        _IN,
        lambda graph: Standings(hits(graph).authorities),
        partial(adjacent, [_IN]),
    ),
)
