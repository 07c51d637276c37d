import pytest

from aggregator.search.highlights import Highlighter
from aggregator.search.query import Filter, parse_query
from aggregator.search.terms import Term


def marked(pieces):
    return "".join(f"[{text}]" if found else text for text, found in pieces)


def test_syntax_is_told_from_words():
    query = parse_query('“Rail Strike” -"west coast" FEED:"City Post" -is:Read is:open title:pay* 12:30')

    assert query.required == [
        [Term(("rail", "strike"))],
        [Term(("is", "open")), Term(("is", "opens"))],
        [Term(("pay",), is_prefix=True, in_title=True)],
        [Term(("12", "30"))],
    ]
    assert query.excluded == [Term(("west", "coast"))]
    assert query.filters == [Filter("feed", "City Post"), Filter("is", "read", negated=True)]


@pytest.mark.parametrize(("text", "sizes"), [("a OR b c", [2, 1]), ("OR a", [1, 1]), ("a OR", [1, 1])])
def test_or_joins_only_two_words(text, sizes):
    assert [len(choices) for choices in parse_query(text).required] == sizes


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("cafe", "The Café, and cafés", "The [Café], and [cafés]"),
        ("art", "Party art", "Party [art]"),
        ("strasse ende", "Die Straße am Ende", "Die [Straße] am [Ende]"),
        ("c++", "C, then C++20", "C, then [C++]20"),
        ("don't", "Don’t stop", "[Don’t] stop"),
        ("经济", "今年中国经济增长", "今年中国[经济]增长"),
        ('"rail strike" rail', "A rail strike on rails", "A [rail strike] on [rails]"),
        ("negoti*", "Negotiators met", "[Negotiators] met"),
        ("-rail", "A rail", "A rail"),
    ],
)
def test_highlights_fall_on_the_original_letters(query, text, expected):
    assert marked(Highlighter(parse_query(query)).whole(text)) == expected


def test_a_passage_is_cut_between_words_around_the_first_match():
    text = "Größe " * 200 + "lighthouse " + "keeper " * 200

    passage = marked(Highlighter(parse_query("lighthouse")).passage(text))

    assert passage.startswith("…Größe ")
    assert "Größe [lighthouse] keeper" in passage
    assert passage.endswith("keeper…")
    assert len(passage) < 250
