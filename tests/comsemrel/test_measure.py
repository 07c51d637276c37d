from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from aggregator import comsemrel as c

EGYPT = "Egypt Elections: Second Round of Parliamentary Vote"
EGYPTIANS = "Egyptians Vote in New Round of Parliamentary Elections"


def test_enclosure_of_car_and_ambulance():
    # N(car) = {car, motor vehicle} and N(ambulance) = {ambulance, car}.
    car, ambulance = c.concept_of("car"), c.concept_of("ambulance")
    assert c.enclosure(car, ambulance, 0) == 0
    assert c.enclosure(car, ambulance, 1) == 1 / 2


def test_enclosure_is_not_symmetric():
    # N(Egypt) has 6 members and N(Egyptian) 3; Egypt is in both.
    egypt, egyptian = c.concept_of("Egypt"), c.concept_of("Egyptian")
    assert c.enclosure(egypt, egyptian) == approx(1 / 3)
    assert c.enclosure(egyptian, egypt) == approx(1 / 6)


def test_car_and_ambulance_give_mirrored_vectors():
    comparison = c.compare_texts("car", "ambulance")
    assert comparison.first == (c.Weight(1, "car"), c.Weight(0.5, "car"))
    assert comparison.second == (c.Weight(0.5, "ambulance"), c.Weight(1, "ambulance"))
    assert comparison.score == approx(1 / 1.25)
    assert c.text_similarity("car", "ambulance", 0) == 0


def test_two_headlines_share_four_of_six_concepts():
    assert c.text_similarity(EGYPT, EGYPTIANS, 0) == approx(4 / 6)
    by_hand = (4 + 1 / 3 + 1 / 6) / sqrt((6 + 1 / 9) * (6 + 1 / 36))
    assert c.text_similarity(EGYPT, EGYPTIANS, 1) == approx(by_hand)


def test_synonyms_are_one_concept():
    assert c.text_similarity("automobiles", "the car", 0) == 1


def test_word_that_wordnet_lacks_is_named_by_its_stem():
    assert c.concept_of("retweeting") == c.concept_of("retweets") == "retweet"
    assert c.neighbours("retweet", 3) == {"retweet"}


def test_neighbourhood_has_labelled_edges_and_distances():
    graph = c.neighbourhood(c.concept_of("ambulance"), 2)
    assert [(c.concept_name(a), relation, c.concept_name(b)) for a, relation, b in graph.edges] == [
        ("ambulance", "is a", "car"),
        ("car", "is a", "motor vehicle"),
    ]
    assert list(graph.distances.values()) == [0, 1, 2]


def test_stop_words_numbers_and_symbols_are_dropped():
    assert c.text_words("The U.N.’s 3rd vote: 1,200 don't — Egypt's G20 €") == [
        "u",
        "n",
        "vote",
        "egypt",
        "g20",
    ]
    assert c.text_words("भारत में चुनाव") == ["भारत", "में", "चुनाव"]
    assert c.text_similarity("the 12", "the 12") == 0


@pytest.mark.parametrize("start", ["https://news.example.org", "news.example.org", "//example.org:8080", ""])
def test_url_loses_scheme_domain_and_extension(start):
    assert c.url_words(f"{start}/World/2011/egypt_second%20vote.html?id=7#top") == [
        "world",
        "egypt",
        "second",
        "vote",
        "id",
    ]


def test_hyperlinks_weigh_url_against_anchor():
    p = c.Hyperlink("https://a.example/car", "ambulance")
    q = c.Hyperlink("https://b.example/ambulance", "ambulance")
    assert c.hyperlink_similarity(p, q) == approx(0.9)
    assert c.hyperlink_similarity(p, q, alpha=0.25) == approx(0.95)


def test_link_similarity_by_depth():
    def link(word):
        return c.Hyperlink(f"https://example.org/{word}", word)

    first = c.Item("", url=link("tea").url, links=((link("car"), link("tea")), (link("car"), link("piano"))))
    second = c.Item("", url=link("piano").url, links=((link("car"), link("ambulance")), (link("pianos"),)))
    assert c.link_similarity(first, second, 0) == 0
    assert c.link_similarity(first, second, 1) == approx((1 + 0.8) / 2)
    assert c.link_similarity(first, second, 2) == approx((0.9 + 1) / 2)
    assert c.link_similarity(first, second, 3) == approx(0.95)
    assert c.link_similarity(first, c.Item(""), 1) == 0


def test_combined_score_is_half_item_and_half_link():
    scores = c.compare_items(
        c.Item("car", "piano", "https://a.example/tea"), c.Item("ambulance", "", "https://b.example/tea")
    )
    assert (scores.title, scores.description, scores.link) == approx((0.8, 0, 1))
    assert (scores.item, scores.combined) == approx((0.4, 0.7))


def test_settings_out_of_range_are_refused():
    with pytest.raises(ValueError, match="epsilon"):
        c.text_similarity("car", "bus", -1)
    with pytest.raises(ValueError, match="depth"):
        c.link_similarity(c.Item(""), c.Item(""), -1)
    with pytest.raises(ValueError, match="alpha"):
        c.hyperlink_similarity(c.Hyperlink(""), c.Hyperlink(""), alpha=2)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(), st.text())
def test_any_texts_score_symmetrically_from_zero_to_one(first, second):
    score = c.text_similarity(first, second)
    assert 0 <= score <= 1
    assert score == approx(c.text_similarity(second, first))
