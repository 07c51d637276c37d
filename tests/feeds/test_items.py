"""Titles, links, bodies and the shapes that particular kinds of site give them."""

import pytest

from aggregator.values import Enclosure, Link
from tests.support.feeds import atom, only_item, parse, rss


def cdata(name, text):
    return f"<{name}><![CDATA[{text}]]></{name}>"


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Rock &amp; roll &#8211; it&#x27;s back", "Rock & roll – it's back"),
        ("Fish &amp;amp; chips", "Fish & chips"),
        ("Rights &copyright and R&D", "Rights &copyright and R&D"),
        ("The <table> trap, and Vec<T>", "The <table> trap, and Vec<T>"),
        ("When a <br> will do", "When a <br> will do"),
        ("If x<y and y>z", "If x<y and y>z"),
        ("Review: <em>Low Tide</em><br/>at CO<sub>2</sub>", "Review: Low Tide at CO2"),
        ("Write &lt;b&gt;this&lt;/b&gt;", "Write <b>this</b>"),
        ("\n  Two\n\tlines ", "Two lines"),
    ],
)
def test_rss_title_is_plain_text_with_nothing_lost(written, title):
    assert only_item(rss(cdata("title", written))).title == title


def test_atom_markup_is_read_only_where_the_type_says_so():
    text, xhtml = parse(
        atom(
            "<title>&lt;b&gt;Bold&lt;/b&gt; &amp;amp; it&amp;#39;s</title><summary>A &lt;p&gt; tag</summary>",
            '<content type="xhtml" xmlns:h="http://www.w3.org/1999/xhtml">'
            '<h:div><h:a name="top"/>A <h:b>&lt;p&gt;</h:b></h:div></content>',
        )
    ).items

    assert (text.title, text.content) == ("<b>Bold</b> &amp; it's", "<p>A &lt;p&gt; tag</p>")
    assert xhtml.content.endswith("</a>A <b>&lt;p&gt;</b>")


def test_atom_link_is_the_alternate_page_under_the_nearest_base():
    item = only_item(
        atom(
            '<link rel="replies" type="text/html" href="talk"/><link type="application/pdf" href="a.pdf"/>'
            '<link href="a"/><link rel="enclosure" href="a.mp3"/><source><title>Other</title></source>'
            '<content type="html" xml:base="//cdn.example.org/x/">&lt;img src="i.png"&gt;</content>',
            attributes='xml:base="/2026/"',
        )
    )

    assert (item.url, item.comments_url) == ("https://example.org/2026/a", "https://example.org/2026/talk")
    assert item.enclosures == (Enclosure("https://example.org/2026/a.mp3", "audio/mpeg"),)
    assert item.image_url == "https://cdn.example.org/x/i.png"


@pytest.mark.parametrize(
    ("fields", "url"),
    [
        ("<link>\n /a b\n</link>", "https://example.org/a%20b"),
        ("<link>www.example.net/a</link>", "https://www.example.net/a"),
        ("<link>/a?id=1&amp;amp;utm_medium=rss&amp;fbclid=x#xtor=RSS-1</link>", "https://example.org/a?id=1"),
        ("<link>/a?ref=main#part-2</link>", "https://example.org/a?ref=main#part-2"),
        ("<link>javascript:go()</link>", ""),
        ("<link>http://[broken</link>", ""),
        ("<guid>https://example.org/a</guid>", "https://example.org/a"),
        ("<guid>a-17</guid>", ""),
        ('<guid isPermaLink="false">https://example.org/?p=1</guid>', ""),
        (
            "<link>/hop</link><feedburner:origLink>https://example.net/a</feedburner:origLink>",
            "https://example.net/a",
        ),
    ],
)
def test_item_address(fields, url):
    assert only_item(rss(f"<title>A</title>{fields}")).url == url


def test_relative_addresses_work_as_on_the_article_page():
    body = cdata("description", '<img src="a.jpg"> <a href="../map">The <b>map</b></a>')

    item = only_item(rss(f"<link>/walks/ridge/</link>{body}", head="<link>https://example.net/</link>"))

    assert item.image_url == "https://example.net/walks/ridge/a.jpg"
    assert item.links == (Link("https://example.net/walks/map", "The map"),)


@pytest.mark.parametrize(
    ("description", "encoded", "content"),
    [
        ("Teaser", "<p>The whole article</p>", "<p>The whole article</p>"),
        ("The whole article", "<p>Photo</p>", "The whole article"),
        ("The whole article", "<p> </p>", "The whole article"),
        ("&lt;p&gt;Escaped twice&lt;/p&gt;", "", "<p>Escaped twice</p>"),
        ("Use Vec<String>\n\nfor lists", "", "<p>Use Vec&lt;String&gt;</p><p>for lists</p>"),
    ],
)
def test_content_is_the_fullest_text(description, encoded, content):
    caption = "<media:description>A caption that is longer than any of the articles</media:description>"

    item = only_item(rss(cdata("description", description) + cdata("content:encoded", encoded) + caption))

    assert item.content == content


def test_podcast_offers_its_audio_first_and_its_notes():
    item = only_item(
        rss(
            "<title>Ep. 1</title><itunes:summary>About locks</itunes:summary>"
            "<author>desk@example.org (The Desk)</author><enclosure url='/c.jpg' type='image/jpeg'/>"
            "<enclosure url='/1.m4a?utm_x=signed' length='?'/><media:content url='/1.m4a?utm_x=signed'/>"
        )
    )

    assert (item.text, item.author, item.image_url) == (
        "About locks",
        "The Desk",
        "https://example.org/c.jpg",
    )
    assert [each.type for each in item.enclosures] == ["audio/mp4", "image/jpeg"]
    assert item.enclosures[0].url == "https://example.org/1.m4a?utm_x=signed"


def test_video_description_keeps_its_lines_and_links():
    item = only_item(
        atom(
            "<title>Scything</title><published>2026-02-01T09:00:00Z</published><updated>2026-03-01</updated>"
            "<media:group><media:content url='/v/1' type='application/x-shockwave-flash'/>"
            "<media:thumbnail url='/1.jpg'/>"
            "<media:description>Part 1\nSee https://example.net/kit.</media:description></media:group>"
        )
    )

    assert item.text == "Part 1\nSee https://example.net/kit."
    assert [link.url for link in item.links] == ["https://example.net/kit"]
    assert (item.image_url, item.enclosures, item.published.month) == ("https://example.org/1.jpg", (), 2)


def test_untitled_post_is_titled_by_its_words_and_keeps_its_pictures():
    pictures = "".join(f"<media:content url='/{n}.png' medium='image'/>" for n in (1, 2))

    item = only_item(rss(cdata("description", f"<p>{'Frost again. ' * 20}</p>") + pictures))

    assert item.title.startswith("Frost again.") and item.title.endswith("…") and len(item.title) < 100
    assert len(item.enclosures) == 2


def test_article_takes_the_widest_of_its_pictures():
    sizes = "".join(f"<media:content url='/{width}.jpg' width='{width}'/>" for width in (90, 1200, 300))

    item = only_item(rss(f"<title>A</title><media:group>{sizes}</media:group>"))

    assert (item.image_url, item.enclosures) == ("https://example.org/1200.jpg", ())


def test_collected_item_names_its_publisher_as_author():
    item = only_item(rss("<title>Tram - at last - Courier</title><source url='/'>Courier</source>"))

    assert (item.title, item.author) == ("Tram - at last", "Courier")


def test_forum_item_keeps_the_outside_link_and_the_thread():
    table = '<table><tr><td><a href="https://example.net/a">[link]</a></td><td><a href="/t/1">[comments]</a>'

    item = only_item(rss(f"<title>A</title><comments>/t/1</comments>{cdata('description', table)}"))

    assert [link.url for link in item.links] == ["https://example.net/a", item.comments_url]
    assert item.text == "[link] [comments]"


def test_empty_item_is_dropped():
    assert parse(rss("<title> </title>")).items == ()
