import json

import pytest

from aggregator.errors import InputError
from aggregator.evaluation.fitting import TUNED, examples, fit_model
from aggregator.evaluation.quality import quality
from aggregator.grouping.scoring.model import START, dump_model, load_model, shipped_model
from aggregator.grouping.scoring.signals import KINDS
from tests.support.reports import VOLCANO, day, score_of


def test_the_shipped_weights_are_for_todays_signals():
    weights = shipped_model().tuned
    assert weights.keys() == {START, *TUNED}
    assert all(weights[name] * KINDS[name].sign >= 0 for name in TUNED)


def test_corrections_move_the_weights_their_way_and_not_far():
    documents = day(*VOLCANO)

    def score_after(stories):
        model = fit_model([examples(documents, stories)], [], shipped_model(), afresh=False)
        assert model.embeddings == shipped_model().embeddings
        return score_of(documents, model=load_model(dump_model(model)))

    assert 0.3 < score_after(["a", "b"]) < score_of(documents) < score_after(["a", "a"])


def spoiled(**weights):
    model = json.loads(dump_model(shipped_model()))
    model["tuned"] |= weights
    return json.dumps(model)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"tuned": 1}', spoiled(luck=1), spoiled(names="x"), spoiled(names=1e99)], ids=range(6)
)
def test_a_file_of_other_weights_is_refused(text):
    with pytest.raises(InputError, match="aggregator fit"):
        load_model(text)


def test_quality_counts_pairs():
    found = quality([[0, 1, 2], [3], [4]], ["a", "a", "b", "a", "c"], ["x", "x", "y", "x", "z"])
    assert (found.precision, found.recall, found.unrelated) == pytest.approx((1 / 3, 1 / 3, 2 / 3))
