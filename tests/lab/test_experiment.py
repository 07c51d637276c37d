from datetime import timedelta
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.comsemrel import Hyperlink
from aggregator.lab.experiment import Labelled, roc, run_experiment
from tests.support.factory import NOON

WINDOW = timedelta(hours=72)
SCORES = st.lists(st.sampled_from([0, 0.1, 0.5, 0.7, 1]), min_size=1)


def item(number, story, subject="", days=0):
    return Labelled("", "", f"https://example.org/{number}", NOON + timedelta(days=days), story, subject)


@given(SCORES, SCORES)
def test_auc_is_the_chance_that_a_same_story_pair_scores_higher(same, other):
    curve, auc = roc(same, other)
    assert auc == pytest.approx(fmean((a > b) + (a == b) / 2 for a, b in product(same, other)))
    assert (curve[0], curve[-1]) == ((0, 0), (1, 1))


def test_pairs_are_drawn_within_the_window_and_up_to_the_limit():
    items = [item(1, "a", "x"), item(2, "a", "x"), item(3, "b", "x"), item(4, "c", "y"), item(5, "a", "x", 4)]
    (trial,) = run_experiment(items, {}, 1, 100, WINDOW)
    assert (trial.same_pairs, trial.other_pairs, trial.subject_pairs) == (1, 5, 2)
    (trial,) = run_experiment(items, {}, 1, 3, WINDOW)
    assert trial.other_pairs == 3


def test_each_depth_is_compared_as_far_as_the_links_go():
    """An invented web: the first level says nothing, and the second names the story."""
    items = [item(number, story) for number, story in enumerate(["tide", "tide", "violin", "violin"])]
    web = {each.url: [Hyperlink(f"{each.url}/0")] for each in items}
    web |= {f"{each.url}/0": [Hyperlink(f"https://example.org/{each.story}", each.story)] for each in items}

    _, linking, cited = run_experiment(items, web, 1, 100, WINDOW)

    by_depth = {each.measure: (each.same, each.auc) for each in linking.results if "link," in each.measure}
    assert by_depth == {"link, depth 1": (0, 0.5), "link, depth 2": (0.5, 1)}
    assert cited.results == []
