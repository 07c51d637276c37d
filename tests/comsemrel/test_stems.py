import subprocess
import sys

from aggregator.comsemrel.concepts import concept_of


def test_a_word_that_wordnet_lacks_is_its_porter_stem():
    assert [concept_of(word) for word in ("Blorfing", "tiktokers", "hopefulli")] == [
        "blorf",
        "tiktok",
        "hope",
    ]


def test_the_default_grouping_does_not_import_nltk(tmp_path):
    news = tmp_path / "news.jsonl"
    line = '{"id": "%s", "source": "%s", "published": "2026-03-01T09:00:00Z", "title": "Blorfing yetis"}\n'
    news.write_text(line % ("a", "a") + line % ("b", "b"))
    command = [sys.executable, "-X", "importtime", "-m", "aggregator", "group", news]

    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert len(done.stdout.splitlines()) == 2
    assert "aggregator.comsemrel" in done.stderr and "nltk" not in done.stderr
