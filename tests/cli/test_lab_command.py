import json
from xml.etree import ElementTree

import pytest


def test_words_texts_and_hyperlinks(cli):
    assert (
        cli("lab", "word", "ambulance", "-e", 2).stdout
        == "ambulance\n└─ is a: car\n   └─ is a: motor vehicle\n"
    )
    assert "ES(car, ambulance) = 0.500" in cli("lab", "enclosure", "car", "ambulance").stdout
    assert cli.rows("lab", "texts", "car", "ambulance") == [
        {"score": pytest.approx(0.8), "concepts": ["car", "ambulance"], "first": [1, 0.5], "second": [0.5, 1]}
    ]
    links = cli(
        "lab", "links", "https://a.example/car", "https://b.example/ambulance", "--anchors", "tide", "tide"
    )
    assert "Sim = 0.900" in links.stdout


def test_stored_items(cli, make):
    feed = make.feed(make.user())
    first, second = make.item(feed, "car"), make.item(feed, "ambulance")
    (row,) = cli.rows("lab", "items", first, second)
    assert (row["depths"][0]["title"], row["depths"][1]["link"], row["simrank"]) == (
        pytest.approx(0.8),
        None,
        None,
    )


def test_the_experiment_reports_and_plots(cli, tmp_path):
    news, links, plot = tmp_path / "news.jsonl", tmp_path / "links.jsonl", tmp_path / "roc.svg"
    items = [
        {
            "id": n,
            "title": title,
            "story": n // 2,
            "url": f"https://example.org/a/{n}",
            "published": "2026-03-02",
        }
        for n, title in enumerate(["car", "ambulance", "tide", "tide"])
    ]
    news.write_text("\n".join(map(json.dumps, items)))
    cited = [{"page": f"https://hub.example/{n // 2}", "url": f"http://example.org/a/{n}"} for n in range(4)]
    links.write_text("\r\n\r\n".join(map(json.dumps, cited)), encoding="utf-16")

    rows = cli.rows("lab", "experiment", news, "--links", links, "--plot", plot)

    found = {(row["among"], row["measure"]): (row["same"], row["other"], row["auc"]) for row in rows}
    assert found["all items", "title"] == pytest.approx((0.9, 0, 1))
    assert found["all items", "description"] == (0, 0, 0.5)
    assert found["items that are cited", "SimRank"] == pytest.approx((0.8, 0, 1))
    assert "title 1.000" in ElementTree.parse(plot).getroot().itertext()

    links.write_text('{"page": 1}')
    assert "line 1" in cli("lab", "experiment", news, "--links", links, status=1).stderr
