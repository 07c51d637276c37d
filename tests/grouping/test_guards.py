from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.evaluation.replay import replay
from aggregator.grouping.documents import Document
from aggregator.grouping.guards import veto
from aggregator.grouping.linkage import form_stories

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


def reason(first, second, *, one_source=False, hours=1, urls=("https://a.example/1", "https://a.example/2")):
    a = Document(1, "a", NOON, first, "", urls[0])
    b = Document(2, "a" if one_source else "b", NOON + timedelta(hours=hours), second, "", urls[1])
    assert veto(a, b) == veto(b, a)
    return veto(a, b) or ""


@pytest.mark.parametrize(
    ("first", "second", "word"),
    [
        ("Tide Talk episode 41: knots", "Tide Talk, Episode 42: more knots", "episodes"),
        ("Harbour Lights S02E03 recap", "Harbour Lights S02E04 recap", "episodes"),
        ("Building a kiln, part one", "Building a kiln, Part II", "episodes"),
        ("Compiler Weekly #210", "Compiler Weekly #211", "episodes"),
        ("Hafenfunk Folge 7", "Hafenfunk Folge 8", "episodes"),
        ("港の話 第12回", "港の話 第13回", "episodes"),
        ("مسلسل الميناء الحلقة 12", "مسلسل الميناء الحلقة 13", "episodes"),
        ("QSA-7001-1: kernel vulnerabilities", "QSA-7002-1: kernel (cloud) vulnerabilities", "episodes"),
        ("quill v1.2.3", "quill v1.2.4", "versions"),
        ("Quill 4.1 released with a faster parser", "Quill 4.2 is out", "number"),
        ("Quill 4.1 Released", "Quill 4.1.1 Released", "number"),
        ("Quill 121 Released", "Quill 122 Released", "number"),
        ("Best cartoons, March 3, 2026", "Best cartoons, March 4, 2026", "dates"),
        ("Your Monday briefing", "Your Tuesday briefing", "dates"),
        ("Jobs report for March", "Jobs report for April", "dates"),
        ("Acme reports Q3 results", "Acme reports Q4 results", "dates"),
        ("Links 2026-03-01", "Links 2026-03-02", "dates"),
        ("Das Wetter am 3. März", "Das Wetter am 4. März", "dates"),
        ("Travel advice for Austria", "Travel advice for Australia", "names"),
        ("Погода в Истмире на выходные", "Погода в Альдере на выходные", "names"),
        ("Météo à Eastmere : les prévisions", "Météo à Alder : les prévisions", "names"),
        ("v2.3.0", "v2.3.0", "about"),
        ("Release 1.4", "Version 1.4 released", "about"),
        ("Open thread", "Weekend open thread", "about"),
        ("Links for March 1", "Links, 1 March", "about"),
        ("Letters to the editor", "Letters to the Editor", "about"),
        ("Flood warning for Eastmere", "Flood warning for Port Alder", "names"),
        (
            "Flood Warning issued for North Vale until noon",
            "Flood Warning issued for South Vale until noon",
            "names",
        ),
    ],
)
def test_editions_and_filled_in_forms_stay_apart_whatever_their_feeds(first, second, word):
    assert word in reason(first, second)
    assert reason(first, second, one_source=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("crossword 1204", "crossword 1205"),
        ("Eastmere flood warning issued", "Westmere flood warning issued"),
        ("How to watch the Acme expo keynote live", "How to watch the Borealis expo presentation live"),
        ("东港发布暴雨红色预警", "西山发布暴雨红色预警"),
        ("Morning briefing", "Morning briefing"),
        ("Security update for libquill", "Security update for kiln"),
        ("libquill: security update", "kiln: security update"),
        ("Show: a terminal music player in C", "Show: a terminal file manager in C"),
        ("Ask: Who is hiring? (March 2026)", "Ask: Who wants to be hired? (March 2026)"),
        ("Tiles today: hints and answer for March 1", "Ladders today: hints and answers for March 1"),
    ],
)
def test_one_feeds_series_stays_apart(first, second):
    assert reason(first, second, one_source=True)


@pytest.mark.parametrize("one_source", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Quake death toll rises to 120", "Quake death toll rises to 145"),
        ("12 dead in ferry fire", "15 dead in ferry fire"),
        ("Ferry Fire Kills 12", "Ferry Fire Kills 15"),
        ("Magnitude 7.2 quake hits coast", "Magnitude 7.4 quake hits coast"),
        ("Quill 4 brings a new parser", "What is new in Quill 4.1"),
        ("Quill 4.0 released", "Quill 4 released"),
        ("Ferry crews to strike on Monday", "Union vote on Friday backs a walkout by ferry crews"),
        ("Ferry strike ends - Harbour Post", "Ferry strike ends - Vale Times"),
        ("Minister resigns over ferry deal", "Minister to quit as anger grows over ferry deal"),
        ("Ferry crew rescues stranded whale", "Ferry crews rescue stranded whale"),
        ("Public transport: crews win new ferry deal at last", "Unions: crews win new ferry deal at last"),
        ("Acme profit falls in Q4", "Shares slide as Acme warns on Q1"),
        (
            "Fähren: Hafenamt erhöht Löhne für Besatzungen",
            "Neue Einigung: Alder erhöht Löhne für Besatzungen",
        ),
        ("Crews cheer deal won by Quilon", "Crews cheer deal won by Quillon"),
        ("", ""),
    ],
)
def test_reports_of_one_event_pass(first, second, one_source):
    assert not reason(first, second, one_source=one_source)


def test_outlets_may_name_one_thing_differently():
    assert not reason("Storm makes landfall in NZ", "Storm makes landfall in New Zealand")
    assert not reason("Paris extends ferry subsidy", "France extends ferry subsidy")


def test_outlets_may_word_one_title_differently():
    assert not reason("Minister resigns over ferry deal", "Minister quits over ferry deal")
    assert not reason("v2.3.0", "Quill 2.3.0 released")


@pytest.mark.parametrize(
    ("titles", "sources"),
    [
        (("Minister resigns over ferry deal", "Minister quits over ferry deal"), "aa"),
        (("Weekly update", "Weekly update"), "ab"),
    ],
)
def test_an_article_is_a_copy_of_itself_whatever_its_titles(titles, sources):
    documents = [Document(n, sources[n], NOON, titles[n], "", "https://a.example/update") for n in range(2)]
    assert veto(*documents)
    assert form_stories(range(2), replay([documents])) == [[0, 1]]


def test_a_title_recurs_on_another_day_at_another_address():
    title = "What you need to know this morning"
    assert "again" in reason(title, title, one_source=True, hours=24)
    assert not reason(title, title, one_source=True, hours=1)
    assert not reason(title, title, one_source=True, hours=24, urls=["https://a.example/2026/what"] * 2)


def test_a_home_page_joins_nothing():
    home = ("https://a.example/", "https://www.a.example/index.html")
    assert "home page" in reason("New ferry timetable", "Ferry fares rise", urls=home)
    assert not reason("Quill, a tiny parser", "Show: Quill, a tiny parser", urls=home)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text())
def test_no_title_with_a_subject_is_kept_from_itself_in_another_feed(title):
    assert not reason(f"Quill {title}", f"Quill {title}")
