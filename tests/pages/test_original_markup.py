import re

import pytest

from aggregator.errors import InputError
from aggregator.feeds.content import plain_text
from aggregator.feeds.sanitising import sanitise
from aggregator.pages.article import main_html
from aggregator.pages.selection import check_selectors
from aggregator.values.selectors import Selectors

URL = "https://example.org/notes/mill"
PROSE = "".join(
    f"<p>On day {day} the millers measured the flow again, and wrote down what the old wheel made of it.</p>"
    for day in range(4)
)
BODY = f"""{PROSE}
<p>Call <code>turn(wheel)</code> and then <kbd>stop</kbd>, as the first miller did.<a href="#n1">1</a></p>
<h2 id="social">Sharing the water</h2><p>Briefly.</p>
<div class="highlight"><pre><code>if wet:\n    <span class="comment"># turn</span></code></pre></div>
<figure><img data-src="wheel.jpg" alt="A wheel"><figcaption>The wheel in spring</figcaption></figure>
<div class="video"><iframe src="https://www.youtube.com/embed/abc?start=9"></iframe></div>
<p><video src="/race.mp4"></video></p>
<p>So <math><mfrac><mn>4</mn><mn>9</mn></mfrac></math> of it <s>is</s> was lost.</p>
<ol type="a" start="3"><li><input type="checkbox" checked>Oak</li></ol>
<table><tr><th>Year</th></tr><tr><td>1802</td></tr></table>{PROSE.replace("day", "night")}
<div class="footnotes"><ol><li id="n1">See <a href="ledger">the ledger of the mill</a></li></ol></div>"""
FRAME = """<div class="share"><a href="/x"><img src="/x.png"></a></div><iframe src="https://ads.example/1"></iframe>
<ul><li><a href="/other">Another story about another mill</a></li></ul><button>Copy</button>"""


def full_text(article, *selectors):
    page = f"""<html><body><nav><a href="/">Home</a></nav><article><h1>The mill</h1>{article}</article>
    <footer><p class="small">Printed by the river</p></footer></body></html>"""
    main = main_html(page.encode(), URL, "", Selectors(*selectors))
    return sanitise(main.html, main.base_url)


def bare(html):
    return re.sub(r"</?(?:div|article)>|\s", "", html)


def test_full_text_keeps_what_a_feeds_body_would_and_none_of_the_frame():
    assert bare(full_text(BODY + FRAME)) == bare(sanitise(BODY, URL))


def test_the_picture_above_the_text_is_kept_once():
    lead = '<header><figure><img src="/lead.jpg"><figcaption>At dawn</figcaption></figure></header>'

    assert full_text(f"{lead}<div>{PROSE}</div>").count("At dawn") == 1


@pytest.mark.parametrize(
    ("between", "is_kept"),
    [
        ('<p><a href="/wheel/"><img src="/wheel.jpg"></a></p>', True),
        ('<div><a href="//cdn.example/big"><img src="//cdn.example/wheel"></a></div>', True),
        ('<figure><div data-src="/wheel.jpg"></div><figcaption>At dawn</figcaption></figure>', True),
        ('<aside><figure><img src="/wheel.jpg"><figcaption>At dawn</figcaption></figure></aside>', True),
        ('<div><a href="/other"><img src="/wheel.jpg"></a><a href="/other">Another mill</a></div>', False),
        ('<div><a href="//shop.example/"><img src="/wheel.jpg"></a></div>', False),
    ],
)
def test_an_articles_pictures_are_kept_but_not_teasers_or_adverts(between, is_kept):
    assert ("<img" in full_text(PROSE + between + PROSE.replace("day", "night"))) == is_kept


def test_selectors_keep_and_drop():
    article = f'{PROSE}<div class="comic"><div class="comic">Panel <i>one</i> only</div></div>tail'

    assert plain_text(full_text(article, "footer .small, .comic", "i")) == "Panel only\nPrinted by the river"
    assert "day 3" in full_text(article, ".absent")
    assert "day 0" not in full_text(article, "", "p:contains('day 0'), body")


@pytest.mark.parametrize("selector", ["div >", "p::before", "a|b", "* " * 99, "p:has(* *)", "a" * 501])
def test_a_selector_that_is_wrong_or_too_costly_is_refused(selector):
    with pytest.raises(InputError, match=r"selector|steps"):
        check_selectors(Selectors(drop=selector))
