from dataclasses import replace
from math import exp

import pytest

from aggregator.grouping.explanation import explain
from aggregator.values import Link
from tests.support.reports import BRIDGE, OTHER_NEWS, day, pairs_of


def why(documents):
    return explain(pairs_of(documents)[0], documents[0], documents[1])


def test_the_contributions_add_up_to_the_score():
    found = why(day(*BRIDGE[:2]))
    odds = found.start + sum(signal.contribution for signal in found.signals)
    assert 1 / (1 + exp(-odds)) == pytest.approx(found.score, abs=0.002)
    assert found.signals[0].contribution == max(found.signals, key=lambda s: abs(s.contribution)).contribution


def test_the_sentence_gives_whole_names_and_the_telling_words():
    found = why(day())
    assert found.names == ("Port Averil",)
    assert {"cracks", "bridge", "girders"} <= set(found.words)
    assert found.sentence.startswith("Both mention Port Averil, “")
    assert found.link_part is None


def test_wordnet_relations_are_named_and_count():
    found = why(
        day(
            "Ambulance overturns near Dunmarrow after Kessara quake",
            "Car overturns near Dunmarrow after Kessara earthquake",
        )
    )
    assert set(found.relations) == {
        "“Ambulance” is a kind of “Car”",
        "“quake” and “earthquake” are one concept",
    }
    assert {signal.name: signal.contribution for signal in found.signals}["WordNet concepts"] > 0


def test_a_demonym_is_its_country():
    found = why(day("Egypt holds second round of vote", "Egyptians vote in second round"))
    assert "Egypt" in (*found.names, *found.words)


def test_shared_links_are_listed_and_make_a_link_part():
    survey = Link("https://works.example.org/span-fatigue-survey", "fatigue survey")
    found = why([replace(each, links=((survey,),)) for each in day(*BRIDGE[:2])])
    assert found.links == (survey.url,)
    assert found.link_part == pytest.approx(1)
    assert found.sentence.endswith("and link to the same page.")


def test_words_that_an_edit_removed_are_not_claimed():
    documents = day(*BRIDGE[:2], OTHER_NEWS[0])
    found = explain(pairs_of(documents)[0], documents[0], documents[2])
    assert found.words == found.names == found.relations == ()
