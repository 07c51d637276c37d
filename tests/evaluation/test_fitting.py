import json
from dataclasses import replace
from math import exp
from pathlib import Path

import numpy as np
import pytest

from aggregator.errors import InputError
from aggregator.evaluation.examples import examples
from aggregator.evaluation.fitting import TUNED, fit_model
from aggregator.evaluation.quality import quality
from aggregator.evaluation.training import Lessons, train
from aggregator.grouping.explanation import explain
from aggregator.grouping.scoring.model import SHIPPED_FILE, dump_model, load_model, shipped_model
from aggregator.grouping.scoring.signals import KINDS
from tests.support.reports import VOLCANO, day, pairs_of, score_of, stories_of

RELEASED_WEIGHTS = Path(__file__).with_name("weights-0.1.json").read_text()


def test_the_shipped_weights_are_for_todays_signals():
    assert set(shipped_model().tuned.names) == set(TUNED)
    assert set(shipped_model().embeddings.names) == set(KINDS)
    assert dump_model(shipped_model()) == SHIPPED_FILE.read_text()


@pytest.mark.parametrize("part", ["tuned", "embeddings", "across_languages"])
def test_a_signal_only_ever_counts_in_its_own_direction(part):
    network = getattr(shipped_model(), part)
    table = np.random.default_rng(0).random((200, len(network.names))) ** 3
    for name, step in zip(network.names, np.eye(len(network.names)), strict=True):
        change = network.log_odds(table + step) - network.log_odds(table)
        assert (KINDS[name].sign * change >= KINDS[name].least - 1e-6).all(), name


def test_training_learns_how_signals_qualify_each_other_within_their_limits():
    table = np.random.default_rng(0).random((2000, 3))
    answers = ((table[:, 0] > 0.5) == (table[:, 1] > 0.5)) & (table[:, 2] < 0.9)
    limits = [(-np.inf, np.inf), (-np.inf, np.inf), (0, np.inf)]
    network = train(Lessons(("a", "b", "c"), table, answers, np.ones(len(table)), limits))
    assert np.mean((network.log_odds(table) > 0) == answers) > 0.85
    assert (network.log_odds(table + np.array([0, 0, 1])) >= network.log_odds(table) - 1e-9).all()
    assert network.contributions(table).sum(axis=1) + network.at_rest() == pytest.approx(
        network.log_odds(table)
    )


@pytest.mark.parametrize("base", [shipped_model(), load_model(RELEASED_WEIGHTS)], ids=["shipped", "released"])
def test_corrections_move_the_weights_their_way_and_not_far(base):
    documents = day(*VOLCANO)

    def score_after(stories):
        model = fit_model([examples(documents, stories)], [], base, afresh=False)
        assert model.embeddings is base.embeddings
        return score_of(documents, model=load_model(dump_model(model)))

    assert 0.3 < score_after(["a", "b"]) < score_of(documents, model=base) < score_after(["a", "a"])


def test_a_released_weights_file_scores_by_its_own_weights():
    model = load_model(RELEASED_WEIGHTS)
    assert stories_of(day(), model=model) == [[0, 1, 2], [3, 4]]
    documents = day(*VOLCANO)
    documents[1] = replace(documents[1], source=documents[0].source)
    why = explain(pairs_of(documents, model=model)[0], *documents)
    added = {signal.name: signal.contribution for signal in why.signals}
    assert (why.start, added["Same source"]) == pytest.approx((-5.11, -0.987), abs=0.005)
    assert 1 / (1 + exp(-why.start - sum(added.values()))) == pytest.approx(why.score, abs=0.003)


def spoiled(**weights):
    model = json.loads(dump_model(shipped_model()))
    model["tuned"] |= weights
    return json.dumps(model)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        '{"tuned": 1}',
        spoiled(luck=1),
        spoiled(meaning=1, units=[]),
        spoiled(shared_names="x"),
        spoiled(shared_names=None),
        spoiled(shared_names=1e99),
        spoiled(units=[[1, 2]]),
    ],
    ids=range(10),
)
def test_a_file_of_other_weights_is_refused(text):
    with pytest.raises(InputError, match="aggregator fit"):
        load_model(text)


def test_quality_counts_pairs():
    found = quality([[0, 1, 2], [3], [4]], ["a", "a", "b", "a", "c"], ["x", "x", "y", "x", "z"])
    assert (found.precision, found.recall, found.unrelated) == pytest.approx((1 / 3, 1 / 3, 2 / 3))
