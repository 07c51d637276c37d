from itertools import combinations

import pytest
from lxml import html

from aggregator.comsemrel import Edge, Neighbourhood, Relation, concept_of, neighbourhood
from aggregator.crawling.link_graph import update_link_graph
from aggregator.store.items.items import update_items
from aggregator.store.reading.stories import get_entry
from aggregator.values import FeedItem, Link
from aggregator.web.drawing.concepts import draw
from aggregator.web.drawing.pages import draw_pages
from tests.support.factory import NOON

EGYPT = {
    "first": "Egypt Elections: Second Round of Parliamentary Vote",
    "second": "Egyptians Vote in New Round of Parliamentary Elections",
}


def parsed(reply):
    assert reply.status_code == 200, reply.text
    return html.fromstring(reply.text)


def scores(reply):
    return {card[0].text: card[1].text for card in parsed(reply).find_class("score")}


def drawn(reply):
    return [
        {node.findtext("text") for node in each.find_class("concept")}
        for each in parsed(reply).find_class("graph")
    ]


def rows(reply):
    table = parsed(reply).xpath("//table")[0]
    return [[" ".join(cell.text_content().split()) for cell in row] for row in table.find("tbody")]


def test_the_lab_gives_the_reference_values(site):
    client = site.client()

    def at_each_epsilon(path, name, **given):
        return [scores(client.get(path, params=given | {"epsilon": each}))[name] for each in (0, 1)]

    words = {"first": "car", "second": "ambulance"}
    assert at_each_epsilon("/lab/enclosure", "ES(car, ambulance)", **words) == ["0.000", "0.500"]
    assert at_each_epsilon("/lab/texts", "TextSim", **words) == ["0.000", "0.800"]
    plain, expanded = at_each_epsilon("/lab/texts", "TextSim", **EGYPT)
    assert (plain, float(expanded)) == ("0.667", pytest.approx(0.74, abs=0.01))
    assert rows(client.get("/lab/texts", params=words)) == [
        ["car", "1.000", "0.500 from ambulance"],
        ["ambulance", "0.500 from car", "1.000"],
    ]


def test_enclosure_is_given_both_ways(site):
    # N(Arab) is {Arab, Semite, Arabian Peninsula}, and N(Semite) is {Semite, White}.
    found = scores(site.client().get("/lab/enclosure?first=Arab&second=Semite"))
    assert (found["ES(Arab, Semite)"], found["ES(Semite, Arab)"]) == ("0.500", "0.333")


def test_two_words_are_scored_and_drawn_in_the_hierarchy(site):
    client = site.client()
    reply = client.get("/lab/enclosure?first=dog&second=cat")
    assert (scores(reply)["Path"], scores(reply)["Leacock-Chodorow"]) == ("0.200", "2.028")
    assert drawn(reply) == [{"dog", "canine", "carnivore", "feline", "cat"}]
    assert "no ancestor in common" in client.get("/lab/enclosure?first=dog&second=blorf").text


def test_alpha_shares_a_hyperlinks_score_between_address_and_anchor(site):
    given = {"first": "https://a.example/car", "second": "https://b.example/ambulance.html", "alpha": 0.25}
    found = scores(site.client().get("/lab/links", params=given | {"first_anchor": "", "second_anchor": "x"}))
    assert found == {"Addresses": "0.800", "Anchor texts": "0.000", "Sim": "0.200"}


def test_typed_items_are_scored_at_each_depth(site):
    reply = site.client().submit(
        "/lab/typed",
        first_title="car",
        second_title="ambulance",
        first_links="https://a.example/x/tide tide\r\n\r\n> https://a.example/car car",
        second_links="https://a.example/x/tide tide\r\n>https://b.example/ambulance ambulance",
    )
    assert [row[2:] for row in rows(reply)] == [
        ["0.800", "0.000", "0.000", "0.400", "0.200"],
        ["0.800", "0.000", "1.000", "0.400", "0.700"],
        ["0.800", "0.000", "0.900", "0.400", "0.650"],
        ["0.800", "0.000", "0.900", "0.400", "0.650"],
    ]
    assert (scores(reply)["Coupling"], scores(reply)["Co-citation"]) == ("1.000", "no evidence")
    assert scores(reply)["Path"] == "0.500"
    assert parsed(reply).xpath("//a[.='car and ambulance']/@href") == [
        "/lab/enclosure?first=car&second=ambulance"
    ]


def test_link_measures_read_only_the_users_own_items(site, make, database):
    own, other = make.feed(site.user), make.feed(make.user())
    a, b = Link("https://one.example.org/news/a-1"), Link("https://two.example.org/news/b-2")
    first, second = make.item(own, "car", url=a.url), make.item(own, "ambulance", url=b.url)
    make.item(own, links=(a, b))
    make.item(own, links=(a,))
    foreign = make.item(other, links=(a, b))
    update_link_graph(database)
    client = site.client(site.user)

    reply = client.get("/lab/items", params={"first": first, "second": second})

    assert (scores(reply)["Co-citation"], scores(reply)["SimRank"]) == ("0.500", "0.400")
    # Cited in a line, x - a - y - b: C-Rank is 0.4 * (1 + s), where s, that of x and y, is the same.
    assert (scores(reply)["Amsler"], scores(reply)["C-Rank"]) == ("0.500", "0.667")
    assert rows(reply)[0][2] == "0.800"
    assert rows(reply)[1][2].startswith("no evidence")
    assert client.get("/lab/items", params={"first": first, "second": foreign}).status_code == 404


def test_two_pages_get_every_measure_and_the_links_behind_it(site, make, database):
    a, b = Link("https://one.example.org/a-1", "tide"), Link("https://two.example.org/b-2", "moon")
    content = f'<p>See <a href="{a.url}">tide</a>. Then the <a href="{b.url}">moon</a>.</p>'
    make.item(make.feed(site.user), "Both <b>", content=content, links=(a, b))
    make.item(make.feed(make.user()), "Foreign", content=content, links=(a, b))
    update_link_graph(database)

    reply = site.client(site.user).get("/lab/pages", params={"first": a.url, "second": "two.example.org/b-2"})

    # The citer's rank is 1 / 3.85, and it passes half to each.
    assert scores(reply) == {
        **dict.fromkeys(("Co-citation", "MatchSim", "Amsler", "PageRank", "HITS"), "1.000"),
        **dict.fromkeys(("Coupling", "Reverse SimRank"), "no evidence"),
        "SimRank": "0.800",
        "C-Rank": "0.800",
        "P-Rank": "0.400",
        "Companion": "0.500",
        "PageSim": "0.130",
        "Link proximity": "0.500",
    }
    assert drawn(reply) == [{"Both <b>", "one.example.org/a-1", "two.example.org/b-2"}]


def test_pages_without_links_get_one_sentence_and_no_scores(site):
    reply = site.client().get("/lab/pages", params={"first": "a.example/x", "second": "b.example/y"})

    assert "no link measure has any evidence" in reply.text
    assert scores(reply) == {}


def test_a_measure_that_refuses_leaves_the_others(site, make, database):
    feed, a, b = (
        make.feed(site.user),
        Link("https://one.example.org/a-1"),
        Link("https://two.example.org/b-2"),
    )
    for _ in range(75):
        make.item(feed, links=(a, b))
    update_link_graph(database)
    reply = site.client(site.user).get("/lab/pages", params={"first": a.url, "second": b.url})
    assert (scores(reply)["MatchSim"], scores(reply)["Co-citation"]) == ("too large", "1.000")
    assert "150 links among 77 pages are too many" in reply.text
    assert "Only the nearest are drawn" in reply.text


def test_a_link_that_an_edit_removed_can_still_be_drawn(site, make, database):
    feed, shared = make.feed(site.user), Link("https://cited.example.org/report-1")
    urls = {side: f"https://example.org/news/{side}" for side in ("first", "second")}
    ids = {url: make.item(feed, "Tide", url=url, links=(shared,)) for url in urls.values()}
    update_link_graph(database)
    with database.write() as db:
        edits = {get_entry(db, site.user.id, key).item_id: FeedItem("Tide", url) for url, key in ids.items()}
        update_items(db, edits, NOON)
    assert drawn(site.client().get("/lab/pages", params=urls)) == [{"Tide", "A link since removed"}]


def test_drawn_pages_never_overlap_even_in_a_cycle():
    links = [(1, 2), (2, 3), (3, 1), (1, 3), (4, 3), (4, 2), (5, 6)]
    drawing = draw_pages(links, {page: "page " * page**2 for page in range(1, 7)}, (1, 2))
    assert (len(drawing.boxes), len(drawing.arrows)) == (6, 7)
    assert all(0 < box.x - box.width / 2 < drawing.width - box.width for box in drawing.boxes)
    for a, b in combinations(drawing.boxes, 2):
        assert abs(a.y - b.y) > 28 or abs(a.x - b.x) > (a.width + b.width) / 2


def test_items_can_be_found_by_search(site, make):
    feed = make.feed(site.user)
    wanted, _ = make.item(feed, "Harbour closes"), make.item(feed, "Orchard opens")
    page = parsed(site.client().get("/lab/items?q=harbour"))
    assert page.xpath("//select[@name='first']/option/@value") == [str(wanted)]


def test_pickers_show_the_compared_items_whatever_is_found(site, make):
    feed = make.feed(site.user)
    harbour, orchard, _ = (make.item(feed, title) for title in ("Harbour closes", "Orchard opens", "Ferry"))
    for first, second in ((harbour, harbour), (orchard, harbour)):
        page = parsed(site.client().get(f"/lab/items?first={first}&second={second}&q=ferry"))
        assert page.xpath("//select/option[@selected]/@value")[:2] == [str(first), str(second)]


@pytest.mark.parametrize("word", ["Arab", "wine", "Paris", "water", "run", "blorf"])
@pytest.mark.parametrize("epsilon", [0, 4, 8])
def test_a_drawing_has_every_concept_and_relation_and_none_overlap(word, epsilon):
    found = neighbourhood(concept_of(word), epsilon)
    drawing = draw(found)
    assert len(drawing.places) == len(found.distances) + len(found.edges)
    assert all(0 <= each.x - each.width / 2 <= drawing.width - each.width for each in drawing.places)
    for a, b in combinations(drawing.places, 2):
        assert a.y != b.y or abs(a.x - b.x) > (a.width + b.width) / 2


def test_a_cycle_can_be_drawn():
    edges = (Edge(1, Relation.IS_A, 2), Edge(2, Relation.PART_OF, 1))
    assert len(draw(Neighbourhood({1: 0, 2: 1}, edges)).arrows) == 2


def test_limits_are_named_and_input_stays_text(site):
    client = site.client()
    for reply, message in [
        (client.get("/lab?epsilon=9"), "from 0 to 8"),
        (client.get("/lab?word=+"), "Give a word"),
        (client.get("/lab/enclosure", params={"first": "a" * 101}), "100 characters"),
        (client.get("/lab/texts", params={"first": "a" * 2001}), "2,000 characters"),
        (client.get("/lab/pages?first=example.org&second=example.org/a"), "Home pages"),
        (client.get("/lab/links?alpha=nan"), "from 0 to 1"),
        (client.submit("/lab/typed", first_links="https://a.example/x\n" * 21), "20 links"),
        (client.submit("/lab/typed", first_links=">>> https://a.example/x"), "3 levels"),
    ]:
        assert reply.status_code == 400
        assert message in reply.text
    assert "<b>" not in client.get("/lab", params={"word": "<b>x"}).text
