import json
from xml.etree import ElementTree

import pytest

from aggregator.values import Link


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


def test_words_in_the_hierarchy(cli):
    printed = cli("lab", "words", "car", "ambulance").stdout
    assert printed.splitlines()[1].split()[:2] == ["Path", "0.500"]
    assert "ambulance\n└─ is a: car\n" in printed


def test_pages(cli, make):
    urls = "https://one.example.org/a-1", "https://two.example.org/b-2"
    make.item(make.feed(make.user()), "Both", links=tuple(map(Link, urls)))
    assert "Both → two.example.org/b-2" in cli("lab", "pages", *urls).stdout


def test_the_table_scores_each_measure_on_stories_and_subjects(cli, tmp_path):
    # Story, subject, and the page cited. Only one of the two stories with two reports shares a link.
    reports = [("a", "x", 1), ("a", "x", 1), ("b", "x", 1), ("c", "y", 2), ("c", "y", 3)]
    items = [
        {"id": n, "title": "tide", "story": story, "subject": subject, "published": "2026-03-02"}
        | {"url": f"https://example.org/a/{n}", "content": f'<a href="https://cited.example/p/{page}">it</a>'}
        for n, (story, subject, page) in enumerate(reports)
    ]
    news = tmp_path / "news.jsonl"
    news.write_text("\n".join(map(json.dumps, items)))

    rows = {row["measure"]: row for row in cli.rows("lab", "table", news)}

    coupling = rows["Coupling"]
    assert [coupling[f"{kind}_pairs"] for kind in ("story", "subject", "unrelated")] == [2, 2, 6]
    assert [coupling[f"{kind}_evidence"] for kind in ("story", "subject", "unrelated")] == [0.5, 1, 0]
    assert [coupling[f"{kind}_auc"] for kind in ("story", "subject", "story_in_subject")] == [0.75, 1, 0.25]
    assert (rows["Lin"]["story_auc"], rows["SimRank"]["story_evidence"]) == (0.5, 0)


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
