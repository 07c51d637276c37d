import json

import pytest

from aggregator.errors import InputError
from aggregator.evaluation.labelled import read_news_file
from tests.support.reports import MORNING, day, labelled_lines

ROW = {"id": "a", "source": "s", "published": "2026-03-02T06:00:00Z", "title": "Café", "story": "x"}


def read(tmp_path, *lines, encoding="utf-8", newline="\n"):
    path = tmp_path / "news.jsonl"
    text = newline.join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    path.write_bytes(text.encode(encoding))
    return read_news_file(path, labelled=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    documents = day("Café opens|It’s by the quay.", "Brücke gesperrt")
    news = read(tmp_path, "", *labelled_lines(documents), " ", "", encoding=encoding, newline="\r\n")
    assert news.documents == documents
    assert news.ids == ["item0", "item1"]


@pytest.mark.parametrize(
    "time", ["2026-03-02T07:00+01:00", "2026-03-02 06:00", "Mon, 02 Mar 2026 06:00:00 GMT"]
)
def test_times_in_the_usual_forms(tmp_path, time):
    assert read(tmp_path, ROW | {"published": time}).documents[0].published == MORNING


def test_markup_is_removed_from_a_summary_and_comparisons_are_not(tmp_path):
    summary = '<p>If a < b &amp; c > d</p><img width="800" src="https://example.org/cut-sho'
    assert read(tmp_path, ROW | {"summary": summary}).documents[0].text == "If a < b & c > d"


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("{", "expected one JSON object"),
        ("[]", "expected one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (ROW, "on line 1 too"),
        (ROW | {"id": None}, '"id" is missing'),
        (ROW | {"id": "b", "story": ""}, '"story" is missing'),
        (ROW | {"id": "b", "published": "03/02/2026"}, '"published" must be a time'),
        (ROW | {"id": "b", "title": ["x"]}, '"title" must be text'),
    ],
    ids=range(8),
)
def test_a_fault_names_its_line_and_cause(tmp_path, line, fault):
    with pytest.raises(InputError, match=f"line 2: .*{fault}"):
        read(tmp_path, ROW, line)
