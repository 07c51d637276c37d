import json

URL = "https://example.org/news/bridge-closes"


def test_links_prints_one_object_for_each_related_link(cli, tmp_path):
    saved = tmp_path / "page.html"
    saved.write_text(
        """<nav><a href="/world">World</a></nav><article><p>The harbour bridge closed on Monday after
        inspectors published <a href="report">their “findings”</a> on two of its girders.</p></article>""",
        encoding="utf-16",
    )
    (link,) = map(json.loads, cli("links", "--url", URL, saved).stdout.splitlines())
    assert (link["url"], link["anchor"]) == ("https://example.org/news/report", "their “findings”")


def test_a_missing_file_and_a_bad_address_are_named(cli, tmp_path):
    assert "absent.html" in cli("links", "--url", URL, tmp_path / "absent.html", status=1).stderr
    assert "--url" in cli("links", "--url", "bridge", tmp_path, status=1).stderr
