from html import escape

import pytest

from aggregator.polling.ingest import ingest
from aggregator.reading.rule_engine import matching
from aggregator.search.rules import Condition, Field
from aggregator.store.reading.stories import every_entry
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.feeds import parse, rss
from tests.support.http import Server
from tests.support.reading import document, headlines

ARTICLE = """<p id="main">Wheels<a href="#main">^</a><a href="#note">1</a></p>
<math><mfrac><mn>481</mn><mn>293</mn></mfrac><mspace width="9999em"/></math>
<math><mtext><table><mglyph><style><img src="{far}/1" onerror="window.ran = 1"></style>
</mglyph></table></mtext></math>
<svg width="90" height="40" onload="window.ran = 1"><style>@import "{far}/2"; body {{ display: none }}</style>
<script>window.ran = 1</script><image href="{far}/3"/><rect width="9" height="9" fill="url({far}/4)"/></svg>
<p style="position:fixed;background:url({far}/5)">Fixed</p><pre>{long}</pre>
{filler}<p id="note">The note</p>"""


def poll(site, make, *items):
    feed = make.feed(site.user)
    with site.database.write() as db:
        ingest(db, feed.feed_id, parse(rss(*items)), NOON)
        return [entry for batch in every_entry(db, site.user.id) for entry in batch]


def test_categories_are_shown_and_found_by_search_and_rules(site, make, database):
    filed = "<title>Mill</title><category>Local “news”</category><category>Kent</category>"
    entries = {each.title: each for each in poll(site, make, filed, "<title>Weir</title>")}
    client = site.client()

    link, _ = document(client.get(f"/stories/{entries['Mill'].id}")).xpath("//*[@class='categories']/a")

    assert link.text_content() == "Local “news”"
    assert headlines(client, link.get("href")) == ["Mill"]
    assert headlines(client, "/search?q=-category:KENT") == ["Weir"]
    assert headlines(client, "/search?q=category:local") == headlines(client, "/search?q=category:!") == []
    with database.read() as db:
        for negated, title in ((False, "Mill"), (True, "Weir")):
            condition = Condition(Field.CATEGORY, "kent", negated=negated)
            assert matching(db, condition, list(entries.values())) == [entries[title]]


@pytest.mark.sqlite_only
def test_an_article_is_drawn_and_keeps_to_itself(site, make, open_page):
    with Server() as far:
        body = ARTICLE.format(far=far.url(""), long="code " * 60, filler="<p>Words</p>" * 40)
        item = f"<title>Mill</title><link>/mill</link><description>{escape(body)}</description>"
        poll(site, make, item)
        poll(site, make, item)
        # Without the policy, so that the sanitiser alone is on trial.
        page = open_page(site.url, bypass_csp=True, **PHONE)
        page.keyboard.press("j")
        for key in "oj":
            page.keyboard.press(key)
            page.locator(".current .prose").wait_for()
            ids = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => each.id)")
            assert len(ids) == len(set(ids))
        prose = page.locator(".current .prose")

        assert prose.locator("img").evaluate("async (img) => (await img.decode(), img.naturalWidth)") == 90
        above, below = (each.bounding_box() for each in prose.locator("mn").all())
        assert above["y"] < below["y"]
        assert prose.locator("pre").evaluate("(pre) => pre.scrollWidth > pre.clientWidth")
        assert not scrolls_sideways(page)
        prose.get_by_role("link", name="1").click()
        assert page.locator(".current :target").inner_text() == "The note"
        assert len(page.context.pages) == 1
        assert page.evaluate("window.ran") is None
        assert far.requests == []
        assert accessibility_faults(page) == []
