import pytest
from sqlalchemy import insert

from aggregator.crawling.link_graph import address_key, edges_around, update_link_graph
from aggregator.errors import NotFoundError
from aggregator.feeds.content import content_links
from aggregator.feeds.sanitising import sanitise
from aggregator.links.graph import LinkGraph
from aggregator.links.measures import co_citation, simrank
from aggregator.reading.related import related_to_story
from aggregator.store.items.items import update_items
from aggregator.store.tables.pairs import pairs
from aggregator.values import FeedItem, PairKind
from tests.support.factory import NOON


def link(name):
    return f'<a href="https://example.org/2026/{name}">the page on {name}</a>'


@pytest.fixture
def user(make):
    return make.user()


@pytest.fixture
def post(make, user):
    """An item at example.org/2026/NAME, or else on a site of its own."""

    def post(name=None, html="", feed=None):
        content = sanitise(html, "https://example.org/")
        address = {"url": f"https://www.example.org/2026/{name}/"} if name else {}
        return make.item(
            feed or make.feed(user), name, content=content, links=content_links(content), **address
        )

    return post


@pytest.fixture
def related(database, user):
    def related(story_id):
        update_link_graph(database)
        with database.read() as db:
            return related_to_story(db, user.id, story_id)

    return related


def reasons(related):
    return {story.title: story.reason for story in related.stories}


def test_each_related_story_has_its_reason(post, related):
    story = post("bridge", link("earlier") + link("report") + link("survey"))
    post("earlier")
    post("sequel", link("bridge"))
    post("sibling", link("report") + link("survey"))
    post("stranger", link("pudding"))
    found = related(story)
    assert reasons(found) == {
        "earlier": "This story links to it.",
        "sequel": "It links to this story.",
        "sibling": "It cites 2 pages that this story also cites.",
    }
    assert found.stories[-1].title == "sibling"


def test_stories_that_are_cited_together_are_related(post, related):
    story = post("bridge")
    post("tunnel")
    post("pudding")
    post("first", link("bridge") + link("tunnel") + link("pudding"))
    post("second", link("bridge") + link("tunnel"))
    found = reasons(related(story))
    assert found["tunnel"] == "2 of your other stories link to both."
    assert "pudding" not in found


def test_a_near_miss_in_wording_is_related(database, post, related):
    before, story, unlike = post("before"), post("bridge"), post("unlike")
    with database.write() as db:
        for first, second, score in ((before, story, 0.4), (story, unlike, 0.05)):
            db.execute(
                insert(pairs).values(
                    first=first, second=second, kind=PairKind.REPORT, score=score, evidence=b""
                )
            )
    assert reasons(related(story)) == {"before": "Its wording is similar."}


def test_a_feeds_footer_and_home_pages_relate_nothing(make, user, post, related):
    feed = make.feed(user)
    home = '<a href="https://example.net/">Example</a>'
    stories = [post(html=link("support-us"), feed=feed) for _ in range(4)] + [
        post(html=home),
        post(html=home),
    ]
    assert related(stories[0]).stories == related(stories[-1]).stories == []


def test_other_users_items_leave_no_trace(database, make, post, related):
    stranger = make.user()
    theirs = make.feed(stranger)
    story = post("bridge", link("report") + link("secret"))
    post("tunnel", link("report"))
    before = related(story)
    post("secret", feed=theirs)
    for _ in range(15):
        post(html=link("bridge") + link("tunnel") + link("report"), feed=theirs)
    assert related(story) == before
    assert list(reasons(before)) == ["tunnel"]
    with database.read() as db, pytest.raises(NotFoundError):
        related_to_story(db, stranger.id, story)


def test_background_is_what_several_sources_cite_closest_together_first(make, user, post, related):
    first = post(
        html=f"<p>{link('map')}.</p><p>See {link('report')} and {link('survey')}.</p>{link('alone')}"
    )
    second = post(html=f"<p>{link('survey')} confirms {link('report')}.</p><h2>Also</h2>{link('map')}")
    third = post(html=link("map") + link("bridge"))
    fourth = post("bridge")
    fifth = post(html=link("bridge"))
    background = related(make.story(user, first, second, third, fourth, fifth)).background
    assert [page.title for page in background] == [
        f"the page on {name}" for name in ("report", "survey", "map")
    ]
    assert (
        background[0].reason
        == "Cited by 2 of this story's sources, in the same sentence as “the page on survey”."
    )
    assert background[2].reason == "Cited by 3 of this story's sources."


def test_one_outlet_twice_is_not_several_sources(make, user, post, related):
    story = make.story(user, post("one", link("report")), post("two", link("report")))
    assert related(story).background == []


def test_the_graph_follows_edits_and_does_no_work_twice(database, post, related):
    story = post("bridge")
    sequel = post("sequel", link("bridge"))
    assert related(story).stories
    with database.write() as db:
        update_items(db, {sequel: FeedItem("sequel")}, NOON)
    assert related(story).stories == []
    assert update_link_graph(database) == 0


def test_the_measures_run_on_a_users_own_stored_graph(database, make, user, post):
    post("digest", link("first") + link("second"))
    post("first", link("bridge"))
    post("second", link("tunnel"))
    post("theirs", link("bridge") + link("tunnel"), feed=make.feed(make.user()))
    update_link_graph(database)
    urls = [f"https://example.org/2026/{name}" for name in ("bridge", "tunnel")]
    with database.read() as db:
        graph = LinkGraph(edges_around(db, user.id, urls))
    pair = tuple(map(address_key, urls))
    assert co_citation(graph)[pair] == 0
    assert simrank(graph)[pair] == pytest.approx(0.8 * 0.8)


def test_a_sign_off_relates_nothing_even_in_a_young_feed(make, user, post, related):
    feed = make.feed(user)
    post(html=link("follow-us"), feed=feed)
    assert related(post(html=link("follow-us"), feed=feed)).stories == []
