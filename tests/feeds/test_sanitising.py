from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from aggregator.feeds.content import lead_image, plain_text
from aggregator.feeds.sanitising import sanitise
from tests.support.feeds import drawing_in

BASE = "https://example.org/a/"


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def tags(html):
    return Tags(sanitise(html, BASE)).found


@pytest.mark.parametrize(
    "html",
    [
        '<img src="blank.gif" data-src="cat.jpg">',
        "<IMG DATA-LAZY-SRC=cat.jpg width=1 height=1>",
        '<img src="data:image/gif;base64,R0lGOD" data-original="cat.jpg">',
        '<img data-srcset="small.jpg 1x, cat.jpg 2x">',
        '<img src="data:,"><noscript><img src="cat.jpg"></noscript>',
        '<img data-src="cat.jpg"><noscript><img src="cat.jpg"></noscript>',
        '<img src="cat.jpg" data-url="/gallery" alt="a > b">',
    ],
)
def test_the_real_image_is_shown_once(html):
    assert [attributes["src"] for _, attributes in tags(html)] == [f"{BASE}cat.jpg"]


def test_srcset_is_resolved_and_its_commas_kept():
    ((_, image),) = tags('<img src="a.jpg" srcset="w_1,h_2/a.jpg 300w,/b.jpg 600w, javascript:x 900w">')

    assert image["srcset"] == f"{BASE}w_1,h_2/a.jpg 300w, https://example.org/b.jpg 600w"


@pytest.mark.parametrize(
    "html",
    [
        '<img src="t.gif" width="1" height="1">',
        '<img src="t.gif" style="display: none">',
        '<img src="https://feeds.feedburner.com/~r/post/~4/abc">',
        '<iframe src="count" width="0" height="0"></iframe>',
    ],
)
def test_trackers_are_dropped(html):
    assert sanitise(f"Text{html}", BASE) == "Text"


def test_links_lose_only_their_tracking():
    html = '<a href="b?id=2&utm_term=x" target=_top>1</a><a href="mailto:desk@example.org">2</a>'

    assert [link["href"] for _, link in tags(html)] == [f"{BASE}b?id=2", "mailto:desk@example.org"]


@pytest.mark.parametrize("ending", ["></iframe>", "/>", "><p>No frames</p></iframe>"])
def test_video_frame_becomes_a_link_and_the_text_after_it_stays(ending):
    clean = sanitise(f'<iframe src="//www.youtube-nocookie.com/embed/abc_1?rel=0"{ending}<p>After</p>', BASE)

    assert 'href="https://www.youtube.com/watch?v=abc_1"' in clean
    assert plain_text(clean) == "Watch the video (youtube.com)\nAfter"


def test_players_stay_but_do_not_start():
    (_, video), (_, source) = tags('<video autoplay poster="p.jpg"><source src="v.mp4"></video>')

    assert video == {"poster": f"{BASE}p.jpg", "controls": "controls", "preload": "none"}
    assert source == {"src": f"{BASE}v.mp4"}


def test_code_and_tables_are_untouched():
    html = "<pre><code>if a &lt; b:\n    go()</code></pre><table><tbody><tr><td>1</td></tr></tbody></table>"

    assert sanitise(html, BASE) == html


def test_inline_data_is_allowed_only_as_a_bitmap():
    bitmap, drawing = (f"data:image/{kind};base64,{'A' * 300}" for kind in ("png", "svg+xml"))

    found = tags(f'<img src="{bitmap}"><img src="{drawing}"><a href="{bitmap}">x</a>')

    assert [(tag, each.get("src") or each.get("href")) for tag, each in found] == [
        ("img", bitmap),
        ("a", None),
    ]


def test_markup_past_a_limit_keeps_only_its_words():
    assert sanitise("<div>" * 50_000 + "Deep", BASE) == "Deep"
    assert sanitise("<p><script " + "&" * 300_000, BASE) == "&lt;script " + "&amp;" * 300_000
    assert sanitise("<div>Wide</div>" * 2000, BASE) == "<div>Wide</div>" * 2000


@pytest.mark.parametrize(
    "costly",
    [
        "<p " + " ".join(f"a{n}" for n in range(5000)) + ">",
        "<span><div></span><table></div></table>" * 2000,
        '<p><a title="' + "x" * 5000 + '"></p>' + "<p> </p>" * 90,
        '<p><a title="' + "x" * 5000 + '"></p>' + "<p> </p>" * 900,
    ],
    ids=["attributes", "end tags out of turn", "a link copied", "a link copied more"],
)
def test_markup_that_costs_the_square_of_its_length_keeps_only_its_words(costly):
    assert sanitise(f"{costly}<h2>Words</h2>", BASE) == "Words"


def test_styling_left_open_is_dropped_and_the_paragraphs_stay():
    left_open = "".join(f"<b id={n}>" for n in range(200))

    assert sanitise(f"<p>{left_open}</p>" + "<p>x</p>" * 500, BASE) == "<p></p>" + "<p>x</p>" * 500


@pytest.mark.parametrize(
    "bare",
    [
        '<p>A &amp; B<p><a href="/a?x=1&amp;utm_source=y">c<br/><li><b>d',
        '<a href=" javascript:x">e</a> &nbsp;>',
    ],
)
def test_bare_markup_is_cleaned_like_any_other(bare):
    assert sanitise(bare, BASE) == sanitise(f"<!-- -->{bare}", BASE)


def test_a_long_sloppy_article_keeps_its_markup():
    html = "<ul>" + '<li><a href="/a"><b>Name</b></a> <i>note</i><br>' * 1500 + "</ul>"

    assert sanitise(html, BASE).count("<b>Name</b></a>") == 1500


def test_lead_image_is_not_an_icon():
    assert (
        lead_image(sanitise('<img src="i.png" width="16"><img src="b.png" width="640">', BASE))
        == f"{BASE}b.png"
    )


NAMES = (
    "a img p pre span script style iframe object noscript video form table input title "
    "math mi mtext mglyph mfenced annotation-xml svg use image foreignObject animate desc"
)
KEYS = (
    "href xlink:href src srcset data data-src poster onerror style title id name class fill encoding hidden"
)
VALUES = [
    "javascript:x",
    " JaVa&#9;script:x",
    "data:text/html,x",
    "/ok",
    "//example.net",
    "</noscript><script>",
    "main",
    "#main",
    "text/html",
    "url(//example.net/x)",
    "position:fixed;white-space:pre;background:u\\72l(//example.net/x)",
]
PIECES = st.one_of(
    st.builds('<{} {}="{}">'.format, *map(st.sampled_from, (NAMES.split(), KEYS.split(), VALUES))),
    st.sampled_from(
        [*(f"</{name}>" for name in NAMES.split()), "<!--", "-->", '"', "<", "\0", "\ud800", "&#1;"]
    ),
    st.sampled_from(['<a href="#main">', "<![CDATA[", "<style>@import '//example.net/x';"]),
    st.text(max_size=5),
)
SETTINGS = ["{}", "<math><mi>x</mi>{}</math>", "<math><mtext>{}", '<svg><rect width="9"/>{}</svg>']


@settings(max_examples=500)
@given(st.sampled_from(SETTINGS), st.lists(PIECES, max_size=12).map("".join))
def test_nothing_that_runs_or_breaks_storage_survives(setting, html):
    clean = sanitise(setting.format(html), BASE)

    assert b"\0" not in clean.encode()
    plain_text(clean)
    for tag, attributes in Tags(clean).found:
        assert tag not in (
            "script",
            "style",
            "iframe",
            "object",
            "svg",
            "noscript",
            "form",
            "input",
            "mglyph",
        )
        assert not attributes.keys() & {"onerror", "style", "class", "name", "data-src", "xlink:href"}
        assert attributes.get("id", "place-").startswith("place-")
        for name in attributes.keys() & {"href", "src", "srcset", "poster"}:
            assert tag in ("a", "img", "video")
            if attributes[name].startswith("data:image/svg"):
                assert_is_inert(drawing_in(attributes[name]))
            else:
                assert attributes[name].startswith(("https://", "#place-"))


def assert_is_inert(drawing):
    for element in drawing.iter():
        name = etree.QName(element).localname
        assert name not in ("script", "image", "img", "iframe", "animate", "object", "video", "form")
        assert name != "style" or "@import" not in (element.text or "")
        for key, value in element.items():
            assert not key.startswith("on")
            assert value.startswith("#") if key.endswith("href") else "l(//" not in value
