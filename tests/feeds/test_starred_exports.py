import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from aggregator.feeds.starred_files import read_starred

ARTICLE = {
    "guid": "SHA1:17",
    "title": "Tides &amp; möons",
    "content": "<p>High water\x0b</p>",
    "marked": 1,
    "published": 1,
    "note": "Ask <Bo>",
    "link": "https://post.example.org/tides",
    "tag_cache": "the publisher's",
    "label_cache": '[[-1026, "sea", "", ""]]',
    "feed_title": "Post",
    "feed_url": "https://post.example.org/feed",
    "updated": "2026-02-27 12:00:00",
}
ARCHIVED = ARTICLE | {"marked": 0, "label_cache": '{"no-labels": 1}', "feed_url": None}


def as_xml(*articles, end="</articles>"):
    fields = ("".join(f"<{k}><![CDATA[{v or ''}]]></{k}>" for k, v in each.items()) for each in articles)
    return f'<articles schema-version="137">{"".join(f"<article>{each}</article>" for each in fields)}{end}'


def as_archive(*articles):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, each in enumerate(articles):
            archive.writestr(f"{number:08}.json", json.dumps({"version": 1, "articles": [each]}))
    return packed.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        as_xml(ARCHIVED, ARTICLE).encode(),
        as_xml(ARCHIVED, ARTICLE | {"marked": "t"}, end="").encode("utf-16"),
        as_archive(ARCHIVED, ARTICLE),
    ],
    ids=["xml", "unclosed xml", "archive"],
)
def test_tiny_tiny_rss(data):
    (kept,), unstarred, _ = read_starred(data)

    assert (kept.item.title, kept.item.url, unstarred) == ("Tides & möons", ARTICLE["link"], 1)
    assert (kept.feed_url, kept.feed_title, kept.tags) == (ARTICLE["feed_url"], "Post", ("sea",))
    assert kept.item.published == datetime(2026, 2, 27, 12, tzinfo=UTC)
    assert kept.item.text.split() == ["Your", "note:", "Ask", "<Bo>", "High", "water"]


def test_feedbin_names_no_feed_so_the_site_is_the_source():
    entry = {"id": 7, "title": "Tides", "author": None, "published": "2026-02-27T12:00:00.000000Z"}
    file = json.dumps([entry | {"url": "https://www.post.example.org/tides"}, entry | {"url": None}])

    assert [(each.feed_url, each.feed_title) for each in read_starred(file.encode()).items] == [
        ("https://www.post.example.org/", "post.example.org"),
        ("", "Imported"),
    ]
