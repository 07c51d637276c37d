from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from aggregator.grouping.linkage import JOINING, LONE_PAIR_MARGIN, MOST_PAIRS, THRESHOLDS, form_stories
from aggregator.values import Pair, PairKind, Strictness

MIDDLING = THRESHOLDS[Strictness.BALANCED] + LONE_PAIR_MARGIN / 2


def report(first, second, score=0.9):
    return Pair(first, second, PairKind.REPORT, score)


def test_a_chain_of_neighbours_is_not_one_story():
    chain = [report(n, n + 1, 0.8) for n in range(5)]
    assert form_stories(range(6), chain) == [[0, 1], [2, 3], [4, 5]]


def test_a_middling_pair_needs_a_third_item_to_bear_it_out():
    assert form_stories(range(2), [report(0, 1, MIDDLING)]) == [[0], [1]]
    assert form_stories(range(3), [report(a, b, MIDDLING) for a, b in combinations(range(3), 2)]) == [
        [0, 1, 2]
    ]


def test_strictness_decides_what_is_enough():
    pairs = [report(0, 1, 0.95), report(2, 3, 0.65), report(4, 5, MIDDLING)]
    counts = {strictness: len(form_stories(range(6), pairs, strictness)) for strictness in Strictness}
    assert counts == {Strictness.STRICT: 5, Strictness.BALANCED: 4, Strictness.LOOSE: 3}


def test_a_guard_holds_through_a_third_item():
    pairs = [report(0, 1, 0.99), report(1, 2, 0.98), Pair(0, 2, PairKind.APART, 0.99)]
    assert form_stories(range(3), pairs) == [[0, 1], [2]]


def test_the_reader_overrules_guards_copies_and_scores():
    assert form_stories([0, 1], [Pair(0, 1, PairKind.APART, 0.1)], together=[(1, 0)]) == [[0, 1]]
    assert form_stories([0, 1], [Pair(0, 1, PairKind.SAME_TEXT, 1)], apart=[(1, 0)]) == [[0], [1]]
    assert form_stories([0, 1, 2], [], together=[(0, 1), (1, 2)], apart=[(0, 2)]) == [[0, 1], [2]]


def test_copies_join_whatever_their_score():
    assert form_stories([0, 1], [Pair(0, 1, PairKind.SAME_TEXT, 0.3)], Strictness.STRICT) == [[0, 1]]


def test_an_item_of_another_reader_bears_out_nothing():
    pairs = [report(0, 1, MIDDLING), report(0, 2), report(1, 2)]
    assert form_stories([0, 1], pairs, together=[(0, 2), (1, 2)]) == [[0], [1]]


def test_a_story_larger_than_an_items_share_of_pairs_stays_whole():
    members = range(2 * MOST_PAIRS)
    # Two halves, each complete, with a third of the pairs between them.
    pairs = [report(a, b) for a, b in combinations(members, 2) if (a + b) % 2 == 0 or (a + b) % 3 == 0]
    assert len(form_stories(members, pairs)) == 1


ends = st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda pair: pair[0] < pair[1])
graphs = st.dictionaries(ends, st.sampled_from([0.1, 0.3, 0.5, 0.7, 0.9]), max_size=30)


@given(graphs, st.lists(ends, max_size=3), st.randoms())
def test_groups_are_a_partition_that_keeps_bans_and_ignores_order(scores, apart, random):
    pairs = [report(*pair, score) for pair, score in scores.items()]
    groups = form_stories(range(10), pairs, apart=apart)
    assert sorted(member for group in groups for member in group) == list(range(10))
    assert not any({*ban} <= {*group} for ban in apart for group in groups)
    assert form_stories(random.sample(range(10), 10), random.sample(pairs, len(pairs)), apart=apart) == groups


@given(graphs, st.sampled_from(Strictness))
def test_forming_each_component_alone_gives_the_same_groups(scores, strictness):
    pairs = [report(*pair, score) for pair, score in scores.items()]
    components = form_stories(
        range(10), [], together=[pair for pair, score in scores.items() if score >= JOINING]
    )
    apiece = [group for members in components for group in form_stories(members, pairs, strictness)]
    assert sorted(apiece) == form_stories(range(10), pairs, strictness)
