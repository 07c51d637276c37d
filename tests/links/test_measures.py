import random
from itertools import product

import networkx
import pytest

from aggregator.links import measures
from aggregator.links.graph import LinkGraph

# a and b cite x; b and c cite y; x cites z; y cites z and a.
WORKED = LinkGraph(["ax", "bx", "by", "cy", "xz", "yz", "ya"])
EVERY_MEASURE = [
    measures.co_citation,
    measures.coupling,
    measures.amsler,
    measures.simrank,
    measures.reverse_simrank,
    measures.p_rank,
    measures.c_rank,
]


def test_co_citation_is_the_jaccard_of_citing_pages():
    scores = measures.co_citation(WORKED)
    assert scores["x", "y"] == pytest.approx(1 / 3)  # {a, b} and {b, c}
    assert scores["z", "a"] == pytest.approx(1 / 2)  # {x, y} and {y}
    assert scores["b", "c"] == 0  # nothing cites either


def test_coupling_is_the_jaccard_of_cited_pages():
    scores = measures.coupling(WORKED)
    assert scores["a", "b"] == pytest.approx(1 / 2)  # {x} and {x, y}
    assert scores["x", "y"] == pytest.approx(1 / 2)  # {z} and {z, a}
    assert scores["a", "c"] == 0


def test_amsler_pools_both_directions():
    scores = measures.amsler(WORKED)
    assert scores["x", "y"] == pytest.approx(3 / 4)  # {a, b, z} and {a, b, c, z}
    assert scores["a", "b"] == 1  # both {x, y}


def test_a_link_each_way_makes_one_neighbour():
    assert measures.amsler(LinkGraph(["ax", "xa", "bx", "by"]))["a", "b"] == pytest.approx(1 / 2)


def test_the_recursive_measures_on_a_diamond():
    diamond = LinkGraph(["ra", "rb", "ax", "bx", "by"])
    assert measures.simrank(diamond)["a", "b"] == pytest.approx(0.8)
    assert measures.simrank(diamond)["x", "y"] == pytest.approx(0.8 * (0.8 + 1) / 2)
    assert measures.reverse_simrank(diamond)["a", "b"] == pytest.approx(0.8 * (1 + 0) / 2)
    # ab = 0.4 + 0.4 (1 + xy) / 2 and xy = 0.4 (ab + 1) / 2, so ab = 2/3 and xy = 1/3.
    assert measures.p_rank(diamond)["a", "b"] == pytest.approx(2 / 3, abs=1e-4)
    assert measures.p_rank(diamond)["x", "y"] == pytest.approx(1 / 3, abs=1e-4)


def test_c_rank_sees_through_a_chain_that_the_directed_measures_cannot():
    chain = LinkGraph(["ab", "bc"])
    assert measures.c_rank(chain)["a", "c"] == pytest.approx(0.8)
    assert measures.p_rank(chain)["a", "c"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_simrank_and_its_variants_agree_with_networkx(seed):
    edges = random.Random(seed).sample([(a, b) for a, b in product(range(14), repeat=2) if a != b], 30)
    peer = networkx.DiGraph(edges)
    for measure, graph in (
        (measures.simrank, peer),
        (measures.reverse_simrank, peer.reverse()),
        (measures.c_rank, peer.to_undirected()),
    ):
        expected = networkx.simrank_similarity(graph, importance_factor=0.8, tolerance=1e-8)
        scores = measure(LinkGraph(edges))
        for a, b in product(peer, repeat=2):
            assert scores[a, b] == pytest.approx(expected[a][b], abs=2e-4)


@pytest.mark.parametrize("measure", EVERY_MEASURE)
def test_unknown_pages_and_empty_graphs_score_nothing(measure):
    assert measure(WORKED)["a", "unknown"] == 0
    assert measure(LinkGraph([]))["a", "b"] == 0


@pytest.mark.parametrize("measure", EVERY_MEASURE)
def test_a_large_graph_stays_sparse(measure):
    edges = [(f"item {n}", f"page {n // 2}") for n in range(4000)]
    assert measure(LinkGraph(edges)).matrix.nnz <= 10_000


def test_repeated_links_and_self_links_change_nothing():
    assert measures.coupling(LinkGraph(["ax", "ax", "aa", "bx"]))["a", "b"] == 1
