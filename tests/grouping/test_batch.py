import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.comsemrel import Item, compare_items
from aggregator.evaluation.replay import polls, replay
from aggregator.grouping.batch import score_batch
from aggregator.grouping.explanation import explain
from aggregator.grouping.linkage import BORDERLINE, form_stories
from aggregator.grouping.scoring import candidates, context, grams, signals, weighing, words
from aggregator.grouping.text.languages import ENGLISH
from aggregator.grouping.text.profiles import analyse, unpack
from aggregator.grouping.text.terms import term_of
from aggregator.values import Link, Method, Pair, PairKind
from tests.support.reports import BRIDGE, OTHER_NEWS, VOLCANO, day, document, pairs_of, score_of, stories_of


def test_reports_of_one_event_are_grouped_and_other_news_of_the_town_is_not():
    assert stories_of(day()) == [[0, 1, 2], [3, 4]]


@pytest.mark.parametrize("new", [slice(None), slice(2, 4)])
def test_a_window_scored_in_parts_gives_what_it_does_whole(monkeypatch, new):
    profiles = list(map(analyse, day()))
    whole = score_batch(profiles[new], profiles)
    for module in (candidates, context, weighing, words):
        monkeypatch.setattr(module, "_ROWS_AT_ONCE", 2)
    for module in (context, signals):
        monkeypatch.setattr(module, "_PAIRS_AT_ONCE", 1)
    monkeypatch.setattr(grams, "_ENTRIES_AT_ONCE", 200)

    in_parts = score_batch(profiles[new], profiles)

    assert len(whole) > 2
    assert in_parts == [replace(pair, score=pytest.approx(pair.score, abs=1e-6)) for pair in whole]


@pytest.mark.parametrize(
    "news",
    [
        ("Quillon unveils a phone that calls by satellite", "Quillon sued by developers over store fees"),
        ("Mayor Okonjo opens new library", "Mayor Okonjo faces corruption inquiry"),
        (
            "Man dies in house fire in Leeds|Firefighters were called to a house on Monday night.",
            "Woman dies in car crash in Bristol|Police were called to the road on Monday night.",
        ),
    ],
)
def test_a_shared_name_or_stock_wording_is_not_enough_on_a_first_day(news):
    assert stories_of(day(*news)) == []


def test_one_kind_of_event_with_other_names_is_another_story():
    def stories(company):
        return stories_of(
            day(
                "Quillon reports record quarterly revenue, shares rise|The firm beat analysts' estimates.",
                f"{company} shares jump on record quarterly revenue|Analysts' estimates were beaten.",
            )
        )

    assert stories("Quillon") == [[0, 1]]
    assert stories("Borvex") == []


@pytest.mark.parametrize("spellings", [("4.1", "4.1.0"), ("32", "32bn", "32B"), ("5", "5th", "five")])
def test_a_number_is_one_term_however_it_is_written(spellings):
    assert len({term_of(word, ENGLISH).key for word in spellings}) == 1


def test_a_sites_boilerplate_groups_its_items_only_by_the_published_measure():
    footer = " Subscribe to the Averil Herald newsletter for exclusive offers, puzzles and recipes."
    documents = [
        document(n, news + footer, source="herald", url=f"https://herald.example.org/news/article.cfm?id={n}")
        for n, news in enumerate((*OTHER_NEWS, BRIDGE[0], VOLCANO[0]))
    ]
    assert stories_of(documents) == []
    assert stories_of(documents, Method.PUBLISHED) == [list(range(8))]


def test_the_published_method_is_the_librarys_measure():
    urls = ("https://a.example.org/local/bridge-shut.html", "https://b.example.org/bridge/closed")
    first, second = (document(n, BRIDGE[n], url=urls[n]) for n in range(2))
    [pair] = pairs_of([first, second], Method.PUBLISHED)
    wanted = compare_items(*(Item(each.title, each.text, each.url) for each in (first, second)))
    why = explain(pair, first, second)
    assert (why.item_part, why.link_part) == pytest.approx((wanted.item, wanted.link), abs=1e-3)
    assert sum(signal.contribution for signal in why.signals) == pytest.approx(wanted.combined, abs=1e-3)


def test_the_window_is_measured_between_the_items():
    def score(hours):
        return score_of([document(0, BRIDGE[0], hours=0), document(1, BRIDGE[0], hours=hours)])

    assert score(1) > score(24) > score(71) > 0.6
    assert score(73) == 0


def test_one_outlets_two_articles_are_less_likely_one_story():
    documents = day()
    one_source = [documents[0], replace(documents[1], source=documents[0].source), *documents[2:]]
    assert score_of(one_source) < score_of(documents)


def test_a_guard_turns_a_high_score_into_a_ban():
    [pair] = pairs_of(day("Tales of the Deep, episode 41", "Tales of the Deep, episode 42"))
    assert pair.kind is PairKind.APART


def test_a_copy_replaces_the_score_of_its_pair():
    copy = Pair(0, 1, PairKind.SAME_ADDRESS, 1)
    assert pairs_of(day(*BRIDGE[:2]), copies=[copy]) == [copy]


def test_a_story_in_a_hundred_and_fifty_outlets_stays_one():
    chooser = random.Random(0)
    facts = "kessara volcano erupts lava dunmarrow village evacuated ash cloud flights crater residents"
    reports = [
        " ".join(chooser.sample(facts.split(), 6)) + "|" + " ".join(chooser.sample(facts.split(), 8))
        for _ in range(150)
    ]
    documents = [document(n, news, hours=n / 30) for n, news in enumerate((*reports, *OTHER_NEWS))]
    assert stories_of(documents) == [list(range(150))]


def test_the_order_of_arrival_does_not_change_the_stories():
    documents = day()
    for seed in range(4):
        one_by_one = [[each] for each in random.Random(seed).sample(documents, len(documents))]
        assert form_stories(range(len(documents)), replay(one_by_one)) == form_stories(
            range(11), replay(polls(documents))
        )


def test_a_new_item_brings_its_neighbours_pair_up_to_date():
    profiles = [analyse(each) for each in day()]
    ends = [(pair.first, pair.second) for pair in score_batch([profiles[2]], profiles)]
    assert (0, 1) in ends
    assert (3, 4) not in ends


CITED = (
    Link("https://works.example.org/reports/span-fatigue-survey", "the fatigue survey"),
    Link("https://city.example.org/notices/emergency-order", "emergency order"),
    Link("https://transit.example.org/plans/contingency-timetable", "contingency timetable"),
)
FERRIES = (
    "Ferries to run all night in Port Averil|Boats will carry commuters while the crossing stays closed."
)


def citing(documents, *numbers, links=CITED):
    return [replace(each, links=(links,)) if each.id in numbers else each for each in documents]


def test_related_links_group_a_borderline_pair():
    documents = day(BRIDGE[0], FERRIES, *OTHER_NEWS[:4])
    assert BORDERLINE[0] < score_of(documents) < BORDERLINE[1]
    assert stories_of(documents) == []
    assert stories_of(citing(documents, 0, 1)) == [[0, 1]]


def test_missing_or_other_links_are_no_evidence():
    documents = day(BRIDGE[0], FERRIES, *OTHER_NEWS[:4])
    other = citing(documents, 1, links=(Link("https://boats.example.org/catamaran-refit", "a refit"),))
    assert score_of(citing(documents, 0)) == score_of(citing(other, 0)) == score_of(documents)


def test_links_that_a_site_puts_on_every_page_count_for_nothing():
    news = (BRIDGE[0], FERRIES, *OTHER_NEWS)
    documents = [document(n, each, source=("herald", "courier")[n % 2]) for n, each in enumerate(news)]
    assert score_of(citing(documents, *range(8))) == score_of(documents) > 0


def test_links_alone_group_nothing():
    assert stories_of(citing(day(*OTHER_NEWS), 0, 1)) == []


LANGUAGES = {
    "de": (
        "Hafenbrücke in Averil wegen Rissen gesperrt|Prüfer fanden Risse in den Trägern der Brücke.",
        "Risse in Trägern: Averil sperrt die Hafenbrücke|Die Brücke wird nach einer Prüfung gesperrt.",
        "Das Orchester hat eine neue Dirigentin|Sie wird im Herbst mit den Proben beginnen.",
    ),
    "fr": (
        "Le pont d'Averil fermé après la découverte de fissures",
        "Des fissures découvertes : Averil ferme son pont",
        "La récolte de blé dépasse toutes les prévisions",
    ),
    "ru": (
        "В Авериле закрыли мост из-за трещин в опорах",
        "Трещины в опоре: мост в Авериле закрыт",
        "В столице назначили нового дирижёра оркестра",
    ),
    "zh": ("港口大桥发现裂缝紧急封闭", "发现裂缝 港口大桥今起封闭", "小麦收成超过所有预期"),
    "ja": ("港の大橋で亀裂発見、全面通行止め", "大橋に亀裂を発見 全面通行止めに", "楽団が新しい指揮者を発表"),
    "th": ("ปิดสะพานท่าเรือหลังพบรอยร้าว", "พบรอยร้าว สั่งปิดสะพานท่าเรือ", "ผลผลิตข้าวปีนี้สูงกว่าคาด"),
    "ar": (
        "إغلاق جسر الميناء بعد اكتشاف تشققات",
        "اكتشاف تشققات يؤدي إلى إغلاق جسر الميناء",
        "محصول القمح يفوق التوقعات",
    ),
    "hi": ("दरारें मिलने के बाद बंदरगाह का पुल बंद", "बंदरगाह के पुल में दरारें, पुल बंद", "गेहूं की फसल अनुमान से अधिक"),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_are_grouped_in_their_own_words(language):
    assert stories_of(day(*LANGUAGES[language])) == [[0, 1]]


def test_wordnet_is_for_english_alone():
    assert analyse(document(0, "The gift was found in a hat")).concepts
    assert not analyse(document(0, "Das Gift wurde in einem Hut gefunden")).concepts


@pytest.mark.parametrize("method", [Method.TUNED, Method.PUBLISHED])
def test_items_that_say_nothing_are_not_grouped(method):
    empty = ("", "", "...", "!!!|???", "🙂", "🙂|🙂", "the|of and", "the|of and")
    assert stories_of([document(n, each, url="") for n, each in enumerate(empty)], method) == []


@given(st.lists(st.tuples(st.text(st.characters()), st.text(), st.text()), min_size=1, max_size=3))
def test_any_text_is_scored_and_explained(texts):
    documents = [
        replace(document(n, ""), title=title, text=text, url=f"https://{url}", links=((Link(url, text),),))
        for n, (title, text, url) in enumerate(texts * 2)
    ]
    for pair in pairs_of(documents):
        assert 0 <= pair.score <= 1
        assert explain(pair, documents[pair.first], documents[pair.second]).sentence


def test_a_profile_is_unpacked_only_by_the_version_and_method_that_can_use_it():
    [first] = citing(day(BRIDGE[0]), 0)
    facts = (first.id, first.source, first.published)
    for method in Method:
        profile = analyse(first, method)
        assert unpack(profile.packed, *facts, method) == profile
    assert unpack(analyse(first).packed, *facts, Method.PUBLISHED) is None
    assert unpack(b"\0\0" + analyse(first).packed[2:], *facts) is None
