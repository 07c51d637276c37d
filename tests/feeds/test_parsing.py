"""Faults in the document around the items."""

import json
import pickle
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.errors import FeedError
from aggregator.feeds import limits
from aggregator.feeds.malformed import read_malformed
from aggregator.feeds.parsing import clean_feed
from aggregator.feeds.well_formed import read_well_formed
from tests.support.feeds import URL, atom, only_item, parse, rss

PLAIN = rss("<title>Mill reopens</title><description><![CDATA[<p>At last.</p>]]></description>")
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:sy="http://purl.org/rss/1.0/modules/syndication/">
  <channel><title>Papers</title><sy:updatePeriod>daily</sy:updatePeriod><sy:updateFrequency>4</sy:updateFrequency>
  </channel>
  <item rdf:about="urn:ferns"><title>Ferns</title><link>https://example.org/ferns</link>
    <dc:date>2026-02-01T10:00:00+01:00</dc:date></item></rdf:RDF>"""


@pytest.mark.parametrize(
    "document",
    [
        '\ufeff\r\n\r\n<?xml version="1.0"?>' + PLAIN,
        '<b>Notice</b>: undefined index<br>\n<?xml version="1.0"?>' + PLAIN,
        '<?xml version="1.1"?><?xml-stylesheet href="a.xsl"?><!-- <rss> below -->' + PLAIN,
        '<!DOCTYPE rss SYSTEM "rss.dtd">' + PLAIN,
        PLAIN + "<script>cached()</script>\0\0 <!-- 0.2 seconds",
        PLAIN.removesuffix("</rss>"),
        PLAIN.replace("Mill", "Mi\x08ll&#x1;&#0;").replace("At last", "At\x00 last"),
        PLAIN.replace("<item>", "<item><geo:lat>1</geo:lat>"),
        PLAIN.replace("<item>", "<item><category>Left open"),
        PLAIN.replace("<![CDATA[", "").replace("]]>", ""),
        PLAIN.replace("item>", "ITEM>"),
        PLAIN.replace("<item>", "<items><item>").replace("</item>", "</item></items>"),
    ],
)
def test_faults_around_an_item_leave_it_whole(document):
    item = only_item(document, "text/html")

    assert (item.title, item.content) == ("Mill reopens", "<p>At last.</p>")


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    "fields",
    [
        "<title>A</title><description><![CDATA[<p>Text</description>",
        "<title>A</title><description><![CDATA[Text]></description>",
        "<title><![CDATA[A</title><description><![CDATA[Text]]></description>",
        "<title>A</title><description>Text<!--</description>",
        "<title>A</title><description>Text",
        "<title>A<description>Text</description>",
        "<description><![CDATA[Text]]><title>A</title>",
    ],
)
def test_what_one_item_leaves_open_swallows_no_other(fields, place):
    items = ["<title>B</title><!-- note --><description><![CDATA[More]]></description>"] * 2
    items.insert(place, fields)

    assert [(item.title, item.text) for item in parse(rss(*items)).items].count(("B", "More")) == 2


def test_items_in_a_comment_or_quoted_in_a_section_are_not_read():
    quoted = "<![CDATA[<pre><item><title>B</description></item></pre>]]>"
    document = rss(f"<title>R&D</title><description>{quoted}</description>")

    assert (
        only_item(document.replace("<item>", "<!-- <item><title>C</title></item> --><item>", 1)).title
        == "R&D"
    )


def test_items_both_in_a_wrapper_and_outside_it_are_read():
    document = PLAIN.replace("</channel>", "<items><item id='2'><title>Weir</title></item></items></channel>")

    assert [item.title for item in parse(document).items] == ["Mill reopens", "Weir"]


def test_bare_ampersands_and_html_entities_become_their_characters():
    item = only_item(
        rss(
            "<title>R&D &amp; caf&eacute; &hellip; 1 < 2 &#55357;&#56832; &madeup;</title>"
            "<link>https://example.org/?a=1&copy=2&section=3</link>"
            "<description><![CDATA[<p>Tom & Jo &lt;3</p>]]></description>"
        )
    )

    assert item.title == "R&D & café … 1 < 2 😀 &madeup;"
    assert item.url == "https://example.org/?a=1&copy=2&section=3"
    assert item.text == "Tom & Jo <3"


def test_unescaped_html_is_kept():
    body = "<description><p>One<br>two<p>Three <img src='/a.png'></description>"

    first, second = parse(rss(f"<title>A</title>{body}", "<title>B</title>")).items

    assert (first.text, first.image_url, second.title) == (
        "One\ntwo\nThree",
        "https://example.org/a.png",
        "B",
    )


def test_hundreds_of_tags_left_open_lose_nothing():
    item = only_item(rss(f"<title>R&D</title><description>{'<p>Line' * 300}</description>"))

    assert item.text.count("Line") == 300


def test_own_entities_expand_and_external_ones_are_never_read(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    doctype = (
        f'<!DOCTYPE rss [<!ENTITY a "Mill"><!ENTITY b "&a; Lane"><!ENTITY c SYSTEM "{secret.as_uri()}">]>'
    )

    assert only_item(doctype + rss("<title>&b;</title>")).title == "Mill Lane"
    assert only_item(doctype + rss("<title>&c;</title>")).title == "&c;"


def test_rss_1_has_items_outside_its_channel():
    feed = parse(RDF)

    assert (feed.title, feed.ttl) == ("Papers", timedelta(hours=6))
    assert (feed.items[0].guid, feed.items[0].published) == ("urn:ferns", datetime(2026, 2, 1, 9, tzinfo=UTC))


def test_feed_details_survive_pickling():
    head = "<title>Post</title><link>/</link><ttl>90</ttl><image><title>Logo</title><url>/i.png</url></image>"
    head += "<lastBuildDate>Sun, 01 Feb 2026 09:00:00 GMT</lastBuildDate>"

    feed = pickle.loads(pickle.dumps(parse(rss("<title>A</title>", head=head))))

    assert (feed.title, feed.site_url) == ("Post", "https://example.org/")
    assert feed.built == datetime(2026, 2, 1, 9, tzinfo=UTC)
    assert (feed.icon_url, feed.ttl) == ("https://example.org/i.png", timedelta(minutes=90))


def test_feed_with_no_items_is_no_error():
    assert parse(rss()).items == ()


def test_json_feed_with_loose_types():
    items = [
        {"id": 7, "title": "A <b> tag\ud800\0", "content_text": "Use <b>.", "author": {"name": "Desk"}},
        {
            "id": "https://example.org/8",
            "title": None,
            "content_html": "<p>Hi</p>",
            "date_modified": 1786721400,
        },
        {"title": "Talk", "attachments": [{"url": "/t.mp3", "size_in_bytes": 12}, None]},
        "not an item",
    ]
    document = json.dumps({"version": "https://jsonfeed.org/version/1", "title": "Notes", "items": items})

    first, second, third = parse(f"\ufeffWarning: slow query\n{document}").items

    assert (first.guid, first.title, first.author) == ("7", "A <b> tag", "Desk")
    assert first.content == "<p>Use &lt;b&gt;.</p>"
    assert (second.title, second.url, second.published.year) == ("Hi", "https://example.org/8", 2026)
    assert [(each.type, each.length) for each in third.enclosures] == [("audio/mpeg", 12)]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 30}">' for n in range(6))
REFUSED = {
    "empty": " \n",
    "web page .“Down for repairs”": "<html><title>Down for repairs</title><body><feed-list/></body></html>",
    "not an RSS, Atom or JSON feed": "Too many requests",
    "list of subscriptions": "<opml><body/></opml>",
    "cut off before": PLAIN[: PLAIN.index("last")],
    "cut off before its end": rss("<description><![CDATA[Close with </rss> and").partition("</item>")[0],
    "is cut off": atom("<feedburner:origLink>/a</feedburner:origLink><title>A</title>").partition("A</t")[0],
    "JSON is broken or cut off": '{"version": "https://jsonfeed.org/version/1.1", "items": [{"id"',
    "not a JSON Feed": '{"error": "rate limit"}',
    "JSON nests too deep": '{"items":' + "[" * 100_000,
    "too broken to read": rss(*["<title>A<description>B"] * 2),
    "nest more than 256": rss("<a>" * 300 + "</a>" * 300),
    "more than 10,000 items": rss(*["<title>A</title>"] * (limits.MAX_ITEMS + 1)),
    "entities expand": f'<!DOCTYPE rss [<!ENTITY e0 "{"ha" * 50}">{LAUGHS}]>' + rss("<title>&e6;</title>"),
    "expand too far": '<!DOCTYPE rss [<!ENTITY a "&a;">]>' + rss("<title>&a;</title>"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_unusable_reply_says_why(reason):
    with pytest.raises(FeedError, match=reason):
        parse(REFUSED[reason])


FULL_RSS = rss(
    "<title>Mill &amp;amp; weir</title><link>/mill?utm_source=x</link><guid isPermaLink='false'>m1</guid>"
    "<dc:creator>Desk</dc:creator><pubDate>Sun, 01 Feb 2026 09:00:00 CET</pubDate>"
    "<comments>/mill#c</comments>"
    "<description>Teaser</description><content:encoded>&lt;p&gt;The whole text&lt;/p&gt;</content:encoded>"
    "<enclosure url='/m.mp3' type='audio/mpeg' length='5'/>"
    "<media:content url='/m.jpg' medium='image'>"
    "<media:description>A caption</media:description></media:content>",
    "<title>Weir</title><body xmlns='http://www.w3.org/1999/xhtml'><p>In full</p></body>",
    "<guid>https://example.org/2</guid><description>No title</description><source url='/'>Courier</source>",
)
FULL_ATOM = atom(
    "<title>A &lt;b&gt; tag</title><id>tag:1</id><link rel='self' href='a.atom'/><link href='a'/>"
    "<author><name>Desk</name></author><updated>2026-02-01T09:00:00Z</updated>"
    "<content type='xhtml'><div xmlns='http://www.w3.org/1999/xhtml'>"
    "<p>1 &lt; 2<br/><img src='i.png'/></p></div></content>",
    "<title type='html'>&lt;i&gt;B&lt;/i&gt;</title><id>tag:2</id><media:group><media:title>B</media:title>"
    "<media:thumbnail url='https://example.org/t.jpg'/>"
    "<media:description>A&#13;\nB</media:description></media:group>",
    attributes="xml:base='https://example.org/base/'",
)


@pytest.mark.parametrize("document", [FULL_RSS, FULL_ATOM, RDF], ids=["rss", "atom", "rdf"])
def test_quick_reader_agrees_with_feedparser(document):
    quick = clean_feed(read_well_formed(document), URL)

    assert quick.items
    assert quick == clean_feed(read_malformed(document), URL)


@given(
    st.sampled_from([FULL_RSS, FULL_ATOM, RDF]),
    st.lists(
        st.tuples(st.integers(0, 900), st.sampled_from(["<", ">", "&", '"', "]]>", "<![", "&#xD800;", "</"]))
    ),
)
def test_damaged_feed_is_read_or_refused_but_never_crashes(document, damage):
    for at, junk in damage:
        document = document[:at] + junk + document[at + 1 :]
    try:
        feed = parse(document)
    except FeedError as error:
        assert str(error).endswith(".")
    else:
        assert all(item.title.encode() for item in feed.items)
