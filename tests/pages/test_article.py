import codecs

import pytest

from aggregator.errors import InputError
from aggregator.feeds.sanitising import sanitise
from aggregator.pages.article import main_html, read_article
from aggregator.pages.blocks import content_links

URL = "https://example.org/news/2026/harbour-bridge-closes"
PROSE = [
    "The harbour bridge closed on Monday after inspectors found cracks in two of its steel girders.",
    "Engineers expect the repairs to the bridge to last until spring, and ferries will run all night.",
    "Shopkeepers on the northern shore said that trade had halved since the inspectors arrived.",
    "The council will vote next week on whether to replace the girders or build a tunnel instead.",
]
STORY = '<a href="/news/2025/girders">Harbour bridge girders were due for repairs</a>'


def page(inside="", outside="", head=""):
    first, *rest = (f"<p>{paragraph}</p>" for paragraph in PROSE)
    return f"""<html><head><title>Harbour bridge closes</title>{head}</head>
        <body class="has-sidebar comments-on">
        <nav><a href="/world">World</a></nav>
        <article><h1>Harbour bridge closes</h1>
        <div class="text">{first}{inside}{"".join(rest)}</div></article>
        {outside}
        <footer><p>This paper has been owned by its readers for a century:
        <a href="/us">see how</a>.</p></footer>
        </body></html>"""


def anchors(html):
    return [link.anchor for link in read_article(html.encode(), URL).links]


def test_the_main_text_leaves_out_the_frame():
    article = read_article(page().encode(), URL)
    assert article.title == "Harbour bridge closes"
    assert all(paragraph in article.text for paragraph in PROSE)
    assert "World" not in article.text
    assert article.links == ()


def test_links_in_running_text_are_resolved_and_placed():
    inside = """<p>Dr. Vale's <a href="report#top">report</a> cites
        <a href="//lab.example.net/t">U.S. tests</a>.
        The city <a href="/reply">disputes it</a> and has asked for a second opinion.</p>
        <h2>Costs</h2>
        <p>Nobody has yet said who will pay <a href="/bill">the bill</a> for all of this work.</p>"""
    report, tests, reply, bill = read_article(page(inside).encode(), URL).links
    assert (report.url, tests.url) == ("https://example.org/news/2026/report", "https://lab.example.net/t")
    assert report.paragraph == tests.paragraph == reply.paragraph < bill.paragraph
    assert (report.sentence, tests.sentence, reply.sentence) == (0, 0, 1)
    assert bill.section == report.section + 1


@pytest.mark.parametrize(
    "box",
    [
        '<aside class="relatedStories">{}</aside>',
        "<div><h3>Mehr zum Thema</h3><ul><li>{}</li></ul></div>",
        '<footer><nav aria-label="Related articles">{}</nav></footer>',
        '<div class="related related--author">{}</div>',
        "<h2>See also</h2><ul><li>{}</li></ul>",
    ],
)
def test_a_related_box_gives_its_stories_on_the_subject(box):
    stories = '<a href="/2025/girders">Girders were rusting a decade ago</a>'
    stories += '<a href="/pie">Six puddings to bake today</a>'
    assert anchors(page(outside=box.format(stories))) == ["Girders were rusting a decade ago"]


@pytest.mark.parametrize(
    "furniture",
    [
        f'<div id="comments"><p>I said so years ago, and nobody listened to a word of it: {STORY}</p></div>',
        f'<div class="ad-slot">{STORY}</div>',
        f"<form>{STORY}</form>",
        f'<div class="comentarios"><p>Lo dije hace años y nadie me escuchó entonces: {STORY}</p></div>',
        '<p>Follow <a href="https://social.example/p-2">Ann Vale</a> on Social for the latest.</p>',
        f"<div><h3>Most read</h3><ol><li>{STORY}</li></ol></div>",
        f'<p>The mayor <span class="tooltip">{STORY}</span> would not be drawn on the cost of it.</p>',
        f'<p>Tell everyone about this story <a href="https://social.example/s?u={URL}">over here</a></p>',
        '<p>For more from our reporter, follow her on <a href="https://social.example/p-1">her page</a>.</p>',
        '<p>Puedes seguir toda nuestra cobertura en <a href="https://social.example/diario">Social</a>.</p>',
        '<p>Warm socks are on offer <a rel="sponsored" href="https://shop.example/socks">this week</a>.</p>',
        '<p>We have more about <a href="/tag/bridges">bridges</a>, or <a href="#map">see the map</a>.</p>',
        '<p>You can <a href="mailto:a@example.org">write</a> or <a href="javascript:x()">print</a> it.</p>',
        '<p>This address is <a href="http://[broken">not an address</a> of any kind at all.</p>',
    ],
)
def test_furniture_is_not_related_even_inside_the_article(furniture):
    assert anchors(page(furniture)) == []


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<link rel="Canonical" href="/news/bridge">', "https://example.org/news/bridge"),
        ('<meta property="og:url" content="https://example.net/b">', "https://example.net/b"),
        ('<link rel="canonical" href="https://example.org/">', ""),
        ("", ""),
    ],
)
def test_the_canonical_address_is_never_a_home_page(head, expected):
    assert read_article(page(head=head).encode(), URL).canonical_url == expected


@pytest.mark.parametrize(
    ("encoding", "mark", "content_type", "head"),
    [
        ("utf-8", codecs.BOM_UTF8, "", ""),
        ("utf-16-be", codecs.BOM_UTF16_BE, "", '<meta charset="utf-8">'),
        ("koi8-r", b"", "text/html; charset=KOI8-R", ""),
        ("cp1251", b"", "text/html; charset=nonsense", '<meta charset="windows-1251">'),
    ],
)
def test_any_encoding_gives_the_same_words(encoding, mark, content_type, head):
    html = page('<p>The sign on the northern shore says <a href="/m">мост</a>.</p>', head=head)
    assert read_article(mark + html.encode(encoding), URL, content_type).links[0].anchor == "мост"


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"plain words",
        b"\x89PNG\r\n\x00\x00<",
        b"<p>" * 60_000,
        b"<div>" * 200 + b"<p>" * 5_000,
        b"<" * 6_000_000,
    ],
    ids=len,
)
def test_what_is_not_a_page_is_refused(body):
    with pytest.raises(InputError):
        read_article(body, URL)


def test_a_class_that_the_whole_article_bears_does_not_make_it_furniture():
    html = page('<p>The inspectors have now published <a href="/r">a report</a> on it.</p>')
    assert anchors(html.replace("<p>", '<p class="subscriber-only">')) == ["a report"]


def test_full_text_resolves_links_against_the_page():
    body = page('<p>The inspectors have published <a href="report">a long report</a>.</p>').encode()
    main = main_html(body, URL)
    html = sanitise(main.html, main.base_url)
    assert 'href="https://example.org/news/2026/report"' in html
    assert PROSE[-1] in html


def test_an_items_own_content_is_all_running_text():
    first, second = content_links('<p><a href="/a">One</a>. <a href="/b"><b>Two</b>fold</a></p>', URL)
    assert (first.sentence, second.sentence, second.anchor) == (0, 1, "Twofold")


def test_an_article_cut_up_by_adverts_is_read_whole_without_its_headline():
    paragraphs = [f"<p>On day {day}: {paragraph}</p>" for day in range(9) for paragraph in PROSE]
    pieces = ("".join(paragraphs[start : start + 12]) for start in (0, 12, 24))
    rows = "".join(f'<div class="row"><div class="article__body">{piece}</div></div>' for piece in pieces)
    body = f"<html><body>{rows}</body></html>".encode()
    assert f"On day 8: {PROSE[-1]}" in read_article(body, URL).text
    assert f"On day 8: {PROSE[-1]}" in main_html(body, URL).html
    assert "<h1>" not in main_html(page().replace('<div class="text">', "").encode(), URL).html


def test_a_topic_page_counts_only_on_another_site():
    inside = """<p>We have more about <a href="//live.example.org/topics/bridges">bridges</a>,
        and the museum keeps <a href="https://museum.example/topics/girders">a history</a>.</p>"""
    assert anchors(page(inside)) == ["a history"]


def test_the_sites_name_in_the_title_is_not_the_subject():
    html = page(outside='<div><a href="/quiz">Try the Evening Courier quiz of the week</a></div>')
    assert anchors(html.replace("closes</title>", "closes today | Evening Courier</title>")) == []


def test_one_word_is_not_enough_for_a_headline_that_merely_shares_the_articles_element():
    other = '<li><a href="/{0}">Inspectors praise school number {0} for its dinners</a></li>'
    assert len(anchors(page(other.format(0)))) == 1
    assert anchors(page("".join(map(other.format, range(20))) + f"<li>{STORY}</li>")) == [
        "Harbour bridge girders were due for repairs"
    ]
