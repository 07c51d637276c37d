import random
from itertools import permutations, product
from math import prod

import networkx
import pytest

from aggregator.links.catalogue import MEASURES
from aggregator.links.graph import GraphTooLargeError, LinkGraph
from aggregator.links.pairwise import Companion, MatchSim, PageSim, vicinity
from aggregator.links.standing import hits, pagerank

NAMED = {measure.name: measure for measure in MEASURES}


def random_edges(seed, pages=10, links=22):
    return random.Random(seed).sample(list(permutations(range(pages), 2)), links)


def test_pagerank_by_hand():
    # b has no links, so it spreads its rank evenly: a = 0.075 + 0.425 b, and a + b = 1.
    assert pagerank(LinkGraph(["ab"])) == pytest.approx({"a": 0.5 / 1.425, "b": 0.925 / 1.425})


@pytest.mark.parametrize("seed", range(3))
def test_hits_agrees_with_networkx(seed):
    edges = random_edges(seed)
    for ours, theirs in zip(hits(LinkGraph(edges)), networkx.hits(networkx.DiGraph(edges)), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-6)


def test_hits_shares_a_tie_equally():
    assert hits(LinkGraph(["ab", "bc"])).authorities == {"a": 0, "b": 0.5, "c": 0.5}


def test_companion_is_hits_in_each_vicinity():
    graph = LinkGraph(["px", "py", "qx", "xc", "oc", "oz", "ry", "gp"])
    assert set(map("".join, vicinity(graph, "x").edges)) == {"px", "py", "qx", "xc", "oc"}
    # Around x, the authorities of x and y are the leading eigenvector of [[2, 1], [1, 1]]; so too around y.
    assert Companion(graph)["x", "y"] == pytest.approx((3 - 5**0.5) / 2, abs=1e-6)
    assert Companion(graph)["x", "z"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_pagesim_agrees_with_the_paths_that_networkx_finds(seed):
    peer = networkx.DiGraph(edges := random_edges(seed))
    ranks = networkx.pagerank(peer, tol=1e-10, max_iter=500)
    passed = {
        (u, v): sum(
            ranks[u] / prod(map(peer.out_degree, path[:-1]))
            for path in networkx.all_simple_paths(peer, u, v, 3)
        )
        for u, v in product(peer, repeat=2)
    }
    scores = PageSim(LinkGraph(edges))
    for x, y in product(peer, repeat=2):
        assert scores[x, y] == pytest.approx(sum(min(passed[u, x], passed[u, y]) for u in peer), abs=1e-6)


def test_matchsim_by_hand():
    scores = MatchSim(LinkGraph(["ra", "rb", "sb", "ax", "cx", "by", "cy", "dy"]))
    assert scores["a", "b"] == 1 / 2  # r with r, of {r} and {r, s}
    assert scores["x", "y"] == (1 + 1 / 2) / 3  # c with c, and a with b
    assert scores["r", "s"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_matchsim_agrees_with_trying_every_matching(seed):
    graph = LinkGraph(random_edges(seed, 7, 14))
    expected = {(x, y): float(x == y) for x, y in product(graph.index, repeat=2)}
    for _, (x, y) in product(range(80), permutations(graph.index, 2)):
        few, many = sorted((graph.parents(x), graph.parents(y)), key=len)
        matchings = (zip(few, chosen, strict=True) for chosen in permutations(many, len(few)))
        expected[x, y] = max(sum(map(expected.get, each)) for each in matchings) / max(len(many), 1)
    assert {pair: MatchSim(graph)[pair] for pair in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", NAMED)
def test_a_score_has_grounds_in_the_graph(name):
    measure, graph = NAMED[name], LinkGraph(random_edges(1, 12, 16))
    scores = measure.scores(graph)
    scored = [pair for pair in permutations(graph.index, 2) if measure.applies(graph, *pair) and scores[pair]]
    assert scored
    for a, b in scored:
        links = {link for route in measure.grounds(graph, a, b) for link in route}
        assert links <= set(graph.edges)
        assert {a, b} <= {page for link in links for page in link}


def test_grounds_leave_out_what_gave_nothing():
    graph = LinkGraph(["ra", "rb", "ax", "by", "ux", "xz"])
    for name in ("SimRank", "MatchSim", "PageSim"):
        (route,) = NAMED[name].grounds(graph, "x", "y")
        assert set(map("".join, route)) == {"ra", "rb", "ax", "by"}


@pytest.mark.parametrize("name", NAMED)
def test_too_large_a_graph_is_refused(name):
    with pytest.raises(GraphTooLargeError, match="870 links among 30 pages"):
        NAMED[name].scores(LinkGraph(permutations(range(30), 2), allowance=500))[0, 1]
