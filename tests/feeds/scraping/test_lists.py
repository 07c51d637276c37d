from datetime import UTC, datetime

import pytest

from aggregator.errors import FeedError
from aggregator.feeds.scraping.freshrss import as_settings, read_recipe
from aggregator.feeds.scraping.items import without_code
from aggregator.feeds.scraping.proposals import propose
from aggregator.pages.markup import parse_html
from aggregator.polling.scraping import scrape
from aggregator.values.recipes import Recipe

URL = "https://town.example/news/"
TITLES = ["Harbour bridge closes for repairs", "Library opens on Sundays", "New bus line to the airport"]
MENU = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(25))
ABOUT = "".join(
    f'<p>The council has also written <a href="/c{n}">A long report on {n}</a>.</p>' for n in range(6)
)
LAYOUTS = {
    "blog": '<main>|<article><h2><a href="{n}">{title}</a></h2><a href="/tag">Town</a></article>|</main>',
    "cards": '<div>|<a class="card css-1x9z3" href="{n}"><span>Town</span><h3>{title}</h3></a>|</div>',
    "table": '<table id="list">|<tr><td>2026-03-0{n}</td><td><a href="{n}">{title}</a></td></tr>|</table>',
    "archive": '<ul class="posts">|<li><time>2026-03-0{n}</time> – <a href="{n}">{title}</a></li>|</ul>',
    "subtitles": '<div>|<a class="card" href="{n}"><h2>{title}</h2>'
    "<h3>What the council said, and what it left unsaid, on day {n}</h3></a>|</div>",
    "subtitle class": '<div>|<a class="card" href="{n}"><b class="card-title">{title}</b>'
    '<i class="card-subtitle">What the council said, and what it left unsaid, on day {n}</i></a>|</div>',
    "read more": '<div>|<div class="note"><h4>{title}</h4><a href="{n}">Read more</a></div>|</div>',
    "files": '<ul class="files">|<li>{title} <a href="{n}">PDF</a></li>|</ul>',
    "definitions": '<dl>|<dt><a href="{n}">{title}</a></dt><dd>More.</dd>|</dl>',
    "picture first": '<div>|<div class="t"><a href="{n}"><img alt="A crane lifts a girder over the water '
    'at dawn"></a><div class="t-title"><a href="{n}">{title}</a></div></div>|</div>',
}


def page(layout):
    start, row, end = layout.split("|")
    rows = "".join(row.format(n=n, title=title) for n, title in enumerate(TITLES, 1))
    return f"<title>Town</title><ul class=menu>{MENU}</ul>{start}{rows}{end}<div class=about>{ABOUT}</div>"


def read(markup, recipe):
    return scrape(markup.encode(), URL, "text/html", recipe).items


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_the_first_proposal_gives_the_articles(layout):
    selector = propose(without_code(parse_html(page(layout))))[0].selector

    found = [(item.title, item.url) for item in read(page(layout), Recipe(selector))]

    assert found == [(title, f"{URL}{n}") for n, title in enumerate(TITLES, 1)]
    assert "css-" not in selector


@pytest.mark.parametrize(
    ("beside", "day"),
    [
        ("<span>Mar 4, 2026</span> · 3 min", 4),
        ("2026-03-04: ", 4),
        ("<i>4 March 2026</i>", 4),
        ('<time class="updated">2026-03-09</time><time class="published">2026-03-04</time>', 4),
        ("<p>It opens on 4 March 2026</p>", None),
    ],
)
def test_the_date_is_the_items_own(beside, day):
    (item,) = read(f'<ul><li>{beside}<a href="/a">{TITLES[0]}</a></li></ul>', Recipe("li"))

    assert (item.published and item.published.day) == day


ROW = """<base href="/b/"><ul><li><b>Fair<br>opens</b> <a href="/tag">A tag of great length</a>
<span class=go><a href="fair?utm_source=x">go</a></span> <i>03/04/2026</i> <u>Kim</u>
<div>Rides <script>evil()</script><img src=x.png onerror="evil()"></div></li></ul>"""
CSS = Recipe("ul > li", "b", ".go", "div", "i", "u", "img", date_format="d/m/Y")
XPATH = Recipe("//li", "string(b)", "span/a/@href", "./div", "./i", "'Kim'", ".//@src", date_format="!d/m/Y")


def exported(recipe):
    return read_recipe({name.lower(): path for name, path in as_settings(recipe).items()})


@pytest.mark.parametrize("recipe", [CSS, XPATH, exported(CSS), exported(XPATH)])
def test_named_parts_are_read_in_either_language_and_after_export(recipe):
    (item,) = read(ROW, recipe)

    assert (item.title, item.url, item.author) == ("Fair opens", "https://town.example/b/fair", "Kim")
    assert (item.text, item.image_url) == ("Rides", "https://town.example/b/x.png")
    assert item.published == datetime(2026, 4, 3, tzinfo=UTC)
    assert "evil" not in item.content


def test_what_freshrss_is_given_for_guesses_works_and_comes_back_as_guesses():
    for layout in ("blog", "cards", "table", "read more"):
        markup = page(LAYOUTS[layout])
        recipe = Recipe(propose(parse_html(markup))[0].selector)
        written = Recipe(*as_settings(recipe).values())
        assert [each.url for each in read(markup, written)] == [each.url for each in read(markup, recipe)]
        assert [each.title for each in read(markup, written)] == TITLES
        assert not any(exported(recipe)[1:])


def test_an_imported_path_that_looks_like_css_stays_xpath():
    recipe = read_recipe({"frss:xpathitem": "//li", "frss:xpathitemtitle": "a"})

    assert read("<li><p><a>Deep</a></p><a>Child</a></li>", recipe)[0].title == "Child"


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("section.gone", "finds nothing"),
        ("count(//li)", "finds nothing"),
        ("//li/text()", "finds nothing"),
        ("base", "no item with a headline"),
        ("li >", "neither a CSS selector nor"),
        ("//li[document('x')]", "neither a CSS selector nor"),
        ("li\x01", "neither a CSS selector nor"),
        ("li " * 400, "up to 1,000 characters"),
    ],
    ids=range(8),
)
def test_a_selector_that_gives_no_items_is_an_error(selector, message):
    with pytest.raises(FeedError, match=message):
        read(ROW, Recipe(selector))
