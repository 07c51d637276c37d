"""What a publisher said with styles and scripts is still said without them."""

import re

import pytest

from aggregator.feeds.content import plain_text
from aggregator.feeds.sanitising import sanitise
from tests.support.feeds import drawing_in

PAGE = "https://example.org/ferry"
X = "<math><mi>x</mi></math>"
LISTING = "<pre><code>a = 1\n  b = 2</code></pre>"


def clean(html):
    return re.sub(' (?:rel|loading)="[^"]*"', "", sanitise(html, PAGE))


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("<nav>a</nav><center>b</center><menu><li>c</menu>", "<div>a</div><div>b</div><ul><li>c</li></ul>"),
        ('<span style="display:block">a</span>b', "<div>a</div>b"),
        ('<p style="TEXT-DECORATION-LINE: Line-Through">a<br>b</p>', "<p><s>a<br>b</s></p>"),
        ('10<span style="vertical-align:super">3</span> &lt; &nbsp;', "10<sup>3</sup> &lt; &nbsp;"),
        (
            '<ol style="list-style: upper-roman"><li value="4">a</ol>',
            '<ol type="I"><li value="4">a</li></ol>',
        ),
        ('<div style="white-space:pre">a\n  <b>b\nc</b></div>', "<div>a<br>&nbsp;&nbsp;<b>b<br>c</b></div>"),
        ('<div style="white-space:pre-line"><p>a</p>\n<p>b</p></div>', "<div><p>a</p>\n<p>b</p></div>"),
        ("<input type=checkbox checked>a<input type=checkbox>b<input value=c>", "☑ a☐ b"),
        ('<font style="visibility: hidden !important">a</font>b<span class="sr-only">c</span>', "b"),
        ('<div style="max-height:0px;overflow:hidden">a</div>b<img hidden src="c.png">', "b"),
        (
            '<div style="font-size:0"><p>a</p></div><p hidden="until-found">b</p>',
            "<div><p>a</p></div><p>b</p>",
        ),
        (f'<p style="visibility:hidden">{"a" * 600}</p>', f"<p>{'a' * 600}</p>"),
        ('<img class="emoji" alt="👩‍🌾" src="/a.png">', "👩‍🌾"),
        ('<img class="emoji" alt=":o:" src="/o">', '<img alt=":o:" src="https://example.org/o" height="20">'),
        ('<img alt="🥕" src="/photo.jpg">', '<img alt="🥕" src="https://example.org/photo.jpg">'),
        ('<a href="XMPP:a@b">a</a><a href="file:///b">b</a>', '<a href="XMPP:a@b">a</a><a>b</a>'),
        (f'<span class="katex"><span>{X}</span><span aria-hidden="true">x</span></span>', X),
        (f'<span><span style="display:none">{X}</span><img aria-hidden="true" src="/x.svg"></span>', X),
        ("<m:math><m:mi>x</m:mi><m:annotation>x</m:annotation></m:math>", X),
        ('<script type="math/tex">a<b</script>', "<code>a&lt;b</code>"),
        (
            '<pre><code><span style="user-select:none">1</span>a = 1\n<i class=lineno>2 </i>  b = 2</pre>',
            LISTING,
        ),
        ("<table><tr><td><pre>1\n2</pre><td><pre>a = 1\n  b = 2\n</pre></table>", LISTING),
        (
            '<table><tr><td class="blob-num">1<td class="blob-code">a = 1'
            '<tr><td class="blob-num">2<td class="blob-code">  b = 2</table>',
            LISTING,
        ),
        (
            '<pre class="line-numbers"><code>1\n<span class="m">2</span></code></pre>',
            "<pre><code>1\n2</code></pre>",
        ),
        ('<svg aria-hidden="true" viewBox="0 0 16 16"><path d="M0 0h9"/></svg>a', "a"),
        ('<svg><title>A map</title><image href="/map.png"/></svg>', "A map"),
        ('<span class="off-screen">Caption</span>a<span class="not-sr-only">b</span>', "ab"),
        ('<p>a</p><p style="position:absolute;left:-9999px">b</p>', "<p>a</p>"),
        ('a<iframe style="clip: rect(1px, 1px, 1px, 1px)" src="/embed/"></iframe>', "a"),
        ('<mark style="background-color:rgba(0, 0, 0, 0)">a</mark><mark>b</mark>', "a<mark>b</mark>"),
        ('<button><svg width="20"><path d="M0 0h9"/></svg>Why?</button><button>Copy code</button>', "Why?"),
        (
            '<audio src="/a"></audio><p>Tide</p><div>0:00<input type="range"><button>1x</button></div>',
            '<audio src="https://example.org/a" controls="controls" preload="none"></audio><p>Tide</p>',
        ),
        ('a<span class="sidenote">b <i>c</i></span>.', "a<small> [b <i>c</i>]</small>."),
        ('<span class="site">Quay</span><span class="author">Jo</span>', "Quay Jo"),
        ('<span class="a">Qu</span><span class="b">ay</span>', "Quay"),
        ('<code><span class="a">\\n</span><span class="b">Jo</span></code>', "<code>\\nJo</code>"),
        ('<img class="card-icon" src="/i">', '<img src="https://example.org/i" height="20">'),
        ('<img src="/a.png#gh-dark-mode-only">a', "a"),
        ('<h2 id="a">Tides<a href="#a">¶</a></h2>', "<h2>Tides</h2>"),
        (
            '<div class="latex-rendered" data-attrs="{&quot;persistentExpression&quot;:&quot;a<b&quot;}">'
            "</div>",
            "<div><pre><code>a&lt;b</code></pre></div>",
        ),
        (
            '<div class="latex-rendered" data-attrs="{&quot;persistentExpression&quot;:&quot;a\\ud83d&quot;}"'
            "></div>",
            "<div><pre><code>a</code></pre></div>",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_meaning_is_kept_in_plain_markup(written, kept):
    assert clean(written) == kept


def test_a_formula_is_written_out_for_search_and_the_digest():
    fraction = "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mn>2</mn><mn>3</mn></msup></mfrac>"
    pair = "<mfenced><mn>4</mn><mn>5</mn></mfenced>"

    assert plain_text(clean(f"So <math>{fraction}{pair}</math>.")) == "So (a + 1)/2^3 ( 4 , 5 )."


@pytest.mark.parametrize(
    ("variant", "written", "shown"),
    [("double-struck", "RE1", "ℝ𝔼𝟙"), ("bold", "vθ+", "𝐯𝛉+"), ("script", "L", "ℒ"), ("normal", "d", "d")],
)
def test_a_symbol_keeps_its_alphabet(variant, written, shown):
    assert plain_text(clean(f'<math><mi mathvariant="{variant}">{written}</mi></math>')) == shown


def test_a_film_gets_the_poster_behind_its_placeholder():
    html = clean('<video src="/v" poster="/spacer.png" style="background: url(\'/p.jpg\')"></video>')

    assert 'poster="https://example.org/p.jpg"' in html


def test_a_note_mark_is_raised_and_finds_a_prefixed_target():
    html = clean('In 2020<a class="footnote-anchor" href="#n">1</a><p id="user-content-n">Note</p>')

    assert re.fullmatch(r'In 2020<a href="#(.*)"><sup>1</sup></a><p id="\1">Note</p>', html)


def test_links_stay_in_the_article_when_their_target_is_in_it():
    html = clean(
        '<a href="#é">1</a><a href="/ferry/?utm_source=feed#old">2</a><a href="#%C3%A9">3</a>'
        '<a href="#comments">4</a><a href="/bridge#old">5</a>'
        '<span id="é" hidden>a</span><a name="old"></a><p id="main">b</p>'
    )
    note, old = re.findall(' id="(.*?)"', html)

    assert re.findall('href="(.*?)"', html) == [
        *(f"#{each}" for each in (note, old, note)),
        f"{PAGE}#comments",
        "https://example.org/bridge#old",
    ]
    assert clean(html) == html


def test_a_drawing_becomes_a_picture_with_its_styles_and_words():
    html = clean(
        '<svg viewBox="0 0 90 40"><style>.a{fill:red;mask:url(//example.net/m)}</style>'
        '<path id="p" d="M0 0h9"/><svg><use xlink:href="#p" class="a"/></svg>'
        "<text>Rain &amp; sun</text></svg> after"
    )
    drawing = drawing_in(re.search('src="(.*?)"', html)[1])

    assert html.endswith(' alt="Rain &amp; sun"> after')
    assert drawing.get("viewBox") == "0 0 90 40"
    assert drawing.findtext("{*}style") == ".a{fill:red;}"
    assert drawing.find(".//{*}use").get("href") == "#p"
    assert "data:image/svg" in clean(html)


@pytest.mark.parametrize(
    ("embed", "page", "service"),
    [
        (
            '<iframe src="//youtube.com/embed/a?rel=0&start=47">',
            "www.youtube.com/watch?v=a&amp;t=47s",
            "youtube",
        ),
        ('<lite-youtube videoid="a" params="start=9">', "www.youtube.com/watch?v=a&amp;t=9s", "youtube"),
        (
            '<object><param name="movie" value="//youtube.com/v/a&start=5">'
            '<embed src="//youtube.com/v/a"></object>',
            "www.youtube.com/watch?v=a&amp;t=5s",
            "youtube",
        ),
        ('<iframe data-src="//player.vimeo.com/video/7?h=b#t=1m2s">', "vimeo.com/7/b#t=62s", "vimeo"),
        ('<lite-vimeo videoid="7">', "vimeo.com/7", "vimeo"),
        (
            f'<iframe src="//tube.example/videos/embed/{"a" * 22}?start=1h">',
            f"tube.example/videos/watch/{'a' * 22}?start=3600s",
            "peertube",
        ),
    ],
)
def test_a_player_becomes_one_link_that_starts_where_the_author_did(embed, page, service):
    assert re.findall("<a [^>]*>", clean(embed)) == [f'<a href="https://{page}" data-embed="{service}">']


def test_a_tangle_keeps_its_words():
    assert plain_text(clean('<div style="white-space:pre">' * 900 + "<b>a</b>" * 900)) == "a" * 900
