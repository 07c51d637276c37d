import pytest

from aggregator.errors import InputError
from aggregator.feeds.addresses import candidate_urls
from aggregator.feeds.discovery import FeedLink, advertised_feeds, guessed_feeds

VIDEOS = "https://www.youtube.com/feeds/videos.xml"


@pytest.mark.parametrize(
    ("pasted", "urls"),
    [
        (" <HTTP://Example.org/Feed#top>\n", ["http://example.org/Feed"]),
        ("example.org", ["https://example.org", "http://example.org"]),
        ("nas:8080/rss", ["https://nas:8080/rss", "http://nas:8080/rss"]),
        ("feed://example.org/rss", ["https://example.org/rss", "http://example.org/rss"]),
        ("feed:https://example.org/rss", ["https://example.org/rss"]),
        ("jo:secret@example.org/rss", ["https://jo:secret@example.org/rss"]),
        ("m.youtube.com/channel/UCab-1/videos", [f"{VIDEOS}?channel_id=UCab-1"]),
        ("https://www.youtube.com/playlist?list=PL1&si=x", [f"{VIDEOS}?playlist_id=PL1"]),
        ("https://www.youtube.com/@mill", ["https://www.youtube.com/@mill"]),
        ("r/gardens", ["https://www.reddit.com/r/gardens/.rss"]),
        (
            "https://old.reddit.com/r/gardens/top/?t=week",
            ["https://www.reddit.com/r/gardens/top/.rss?t=week"],
        ),
        ("https://www.reddit.com/r/gardens.rss", ["https://www.reddit.com/r/gardens.rss"]),
        ("github.com/mill/wheel/releases", ["https://github.com/mill/wheel/releases.atom"]),
        ("@mill@social.example.org", ["https://social.example.org/@mill.rss"]),
    ],
)
def test_what_people_paste(pasted, urls):
    assert candidate_urls(pasted) == urls


@pytest.mark.parametrize(
    "pasted",
    ["", "local news", "file:///feed.xml", "javascript:x", "http://", "http://a:port/", "jo@example.org"],
)
def test_what_is_no_address_is_refused(pasted):
    with pytest.raises(InputError, match="not a web address"):
        candidate_urls(pasted)


def test_a_page_advertises_its_feeds_but_not_its_comments_or_api():
    page = b"""<base href="/blog/">
        <LINK REL="Alternate" TYPE="application/rss+xml; charset=utf-8" title="All" href="feed/">
        <link rel="alternate" type="application/rss+xml" href="comments/feed/">
        <link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">
        <body><link rel="alternate" type="application/feed+json" href="//example.net/f.json">"""

    assert advertised_feeds(page, "https://example.org/x") == [
        FeedLink("https://example.org/blog/feed/", "All"),
        FeedLink("https://example.net/f.json"),
    ]


def test_guesses_begin_with_the_pages_own_links():
    guesses = guessed_feeds(
        b'<a href="/about">About</a><a href="/all.rss">RSS</a>', "https://example.org/blog"
    )

    assert guesses[:2] == ["https://example.org/all.rss", "https://example.org/blog/feed"]
    assert "https://example.org/atom.xml" in guesses
