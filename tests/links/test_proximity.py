from aggregator.links.proximity import link_proximity
from aggregator.values.citations import PlacedLink


def at(url, section, paragraph, sentence):
    return PlacedLink(url, url, section, paragraph, sentence)


def test_closeness_halves_from_sentence_to_paragraph_to_section():
    page = [at("b", 0, 0, 0), at("a", 0, 0, 0), at("c", 0, 0, 1), at("d", 0, 1, 0), at("e", 1, 2, 0)]
    scores = link_proximity([page])
    assert [scores["a", other] for other in "bcde"] == [1, 0.5, 0.25, 0]


def test_scores_are_averaged_over_the_pages_that_cite_both():
    pages = [[at("a", 0, 0, 0), at("b", 0, 0, 0)], [at("a", 0, 0, 0), at("b", 0, 3, 0)], [at("a", 0, 0, 0)]]
    assert link_proximity(pages) == {("a", "b"): (1 + 0.25) / 2}


def test_a_page_cited_twice_counts_where_it_is_closest():
    assert link_proximity([[at("a", 0, 0, 0), at("b", 1, 4, 0), at("a", 1, 4, 0)]]) == {("a", "b"): 1}


def test_neighbours_in_an_alphabetical_list_are_no_closer_than_the_rest():
    page = [at(name, 0, place // 2, 0) for place, name in enumerate("abcdef")]
    assert set(link_proximity([page]).values()) == {0.25}
