import json
from xml.etree import ElementTree

import pytest

from tests.support.reports import day, labelled_lines


@pytest.fixture
def news(tmp_path):
    path = tmp_path / "day.jsonl"
    path.write_text("\n".join(reversed(labelled_lines(day()))), encoding="utf-8")
    return path


def test_group_prints_every_items_story_and_makes_no_database(cli, news, settings):
    rows = [json.loads(line) for line in cli("group", news).stdout.splitlines()]
    assert [row["id"] for row in rows] == [f"item{n}" for n in range(10, -1, -1)]
    assert [row["story"] for row in rows[-6:]] == ["item5", "item4", "item4", "item2", "item2", "item2"]
    assert not settings.data_dir.exists()


def test_fitted_weights_are_evaluated_and_plotted(cli, news, tmp_path):
    weights, plot = tmp_path / "weights.json", tmp_path / "plot.svg"
    cli("fit", news, "--output", weights)
    rows = cli.rows("evaluate", news, "--weights", weights, "--plot", plot)
    assert [row["f1"] for row in rows if row["strictness"] == "balanced"] == [1]
    assert rows[0]["recall"] > rows[-1]["recall"]
    assert "balanced" in "".join(ElementTree.parse(plot).getroot().itertext())


def test_fit_does_not_overwrite_its_input(cli, news):
    assert "one of the labelled files" in cli("fit", news, "--output", news, status=1).stderr


def test_the_sentence_model_is_never_fetched_unasked(cli, news):
    assert "aggregator model download" in cli("group", "--method", "embeddings", news, status=1).stderr
