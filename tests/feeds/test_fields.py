"""Which body an item shows, and the fields beside it, from both readers of XML."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from html import escape

import pytest

from aggregator.feeds.dates import DateReader
from aggregator.feeds.parsing import parse_feed
from aggregator.fetch.messages import Reply
from tests.support.feeds import URL, atom, only_item, parse, rss


@pytest.fixture(params=["well-formed", "broken"])
def read(request):
    title = "Valley & Post" if request.param == "broken" else "Valley Post"
    return lambda document: parse(document.replace("Valley Post", title)).items


def pictures(item):
    return re.findall(r'<img src="https://example.org/(.*?)"', item.content)


def media(name, description="", width=""):
    described = f"<media:description>{description}</media:description>" if description else ""
    return f'<media:content url="/{name}" medium="image" width="{width}">{described}</media:content>'


def test_authors(read):
    entries = [
        "<title>a</title>",
        "<title>b</title><author><email>bo@example.org</email></author>",
        "<title>c</title><dc:author>Cy</dc:author>",
        "<title>d</title><source><author><name>Di</name></author></source>",
    ]
    feed = atom(*entries).replace("<entry>", "<author><name>Al</name></author><entry>", 1)

    assert [item.author for item in read(feed)] == ["Al", "bo@example.org", "Cy", "Di"]


def test_categories(read):
    named = (
        "<category>Rail &amp; bus</category><category>rail &amp; bus</category><dc:subject>Kent</dc:subject>"
    )
    termed = '<category term="t1" label="Tides"/><category term="http://example.org/kind#post"/>'
    many = "".join(f"<category>c{n}</category>" for n in range(99))

    first, second = read(rss(f"<title>a</title>{many}", f"<title>b</title>{named}"))

    assert (len(first.categories), second.categories) == (30, ("Rail & bus", "Kent"))
    assert read(atom(f"<title>a</title>{termed}"))[0].categories == ("Tides",)
    assert only_item('{"title": "", "items": [{"title": "a", "tags": ["Kent", 3]}]}').categories == ("Kent",)


def test_different_pictures_are_all_shown_and_sizes_of_one_are_not(read):
    post, gallery, sizes = read(
        rss(
            f"<description>Bread</description>{media('a')}{media('b', 'A loaf')}",
            f"<title>Fair</title>{media('a', 'Sheep')}{media('b', 'Goats')}",
            f"<title>Mill</title>{media('a', 'Mill', 140)}{media('b', 'Mill', 460)}",
        )
    )

    assert [pictures(each) for each in (post, gallery, sizes)] == [["a", "b"], ["a", "b"], []]
    assert 'alt="A loaf"' in post.content


@pytest.mark.parametrize(("caption", "text"), [("No. 8", "No. 8\nThe heron"), ("The heron", "The heron")])
def test_a_picture_stays_above_a_longer_summary(read, caption, text):
    summary, body = (
        escape('<img src="/small">The heron learns who did it.'),
        escape(f'<img src="/big">{caption}'),
    )

    (item,) = read(rss(f"<description>{summary}</description><content:encoded>{body}</content:encoded>"))

    assert (pictures(item), item.text) == (["big"], f"{text} learns who did it.")


def test_encoded_and_mislabelled_content(read):
    encoded = b64encode("<p>Café</p>".encode()).decode()
    picture = b64encode(bytes(range(128, 256))).decode()
    entries = [
        f"<content type='text/html' mode='base64'>{encoded}</content>",
        "<content type='CDATA'><![CDATA[<p>Café</p>]]></content>",
        f"<summary>Café</summary><content type='image/png'>{picture}</content>",
    ]

    assert [item.content for item in read(atom(*entries))] == ["<p>Café</p>"] * 3


def test_lines_are_kept_unless_they_were_wrapped(read):
    wrapped = f"{'word ' * 14}and\nmore"
    listed, prose = read(rss(*(f"<description>{each}</description>" for each in ("Bread\nCheese", wrapped))))

    assert (listed.text, prose.text) == ("Bread\nCheese", wrapped.replace("\n", " "))


def test_media_title_magnet_and_prefix(read):
    fields = '<media:title>Maps</media:title><enclosure url="magnet:?xt=urn:btih:1" type="video/mp4"/>'
    prefixed = re.sub(r"<(/?)(?=\w+[ >])", r"<\1r:", rss(fields)).replace(" ", ' xmlns:r="urn:r" ', 1)

    (item,) = read(prefixed)

    assert item.title == "Maps"
    assert [(each.url, each.type) for each in item.enclosures] == [
        ("magnet:?xt=urn:btih:1", "application/x-bittorrent")
    ]


@pytest.mark.parametrize("ending", ["", "<description>Cut off", "<description><p>Cut <b>off"])
@pytest.mark.parametrize("spare", ["", "</item>"])
def test_an_item_left_open_loses_none(ending, spare):
    head = f"<item><title>a</title>{ending}\n<item><title>b</title></item>{spare}"

    assert [item.title for item in parse(rss("<title>c</title>", head=head)).items] == ["a", "b", "c"]


def test_content_location_is_the_base_of_links():
    reply = Reply(URL, 200, {"content-location": "/2026/feed"}, rss("<link>mill</link>").encode())

    assert parse_feed(*reply.feed_document).items[0].url == "https://example.org/2026/mill"


@pytest.mark.parametrize(
    ("zone", "hour"), [("ET", 13), ("CT", 14), ("Pacific Time", 16), ("Europe/Berlin", 7), ("XYZ", 9)]
)
def test_zones_follow_the_season(zone, hour):
    assert DateReader().read(f"Tue, 15 Jul 2025 09:00:00 {zone}") == datetime(2025, 7, 15, hour, tzinfo=UTC)
