"""Items that share most of their words, and whether they are the same news."""

import pytest
from scipy.special import expit

from aggregator.grouping.explanation import explain
from aggregator.grouping.linkage import JOINING, THRESHOLDS, Known, form_stories_at
from aggregator.grouping.text.languages import ENGLISH
from aggregator.grouping.text.steps import Step, steps_of
from aggregator.grouping.text.terms import tokens
from aggregator.values import Link, PairKind, Strictness
from tests.support.lookalikes import DEVELOPMENTS, RETELLINGS, TEMPLATES
from tests.support.reports import BRIDGE, OTHER_NEWS, day, document, pairs_of, stories_of


def hours_apart(earlier, later, source=None):
    background = [document(2 + n, news) for n, news in enumerate(OTHER_NEWS)]
    return [document(0, earlier, source=source), document(1, later, hours=5, source=source), *background]


def can_join(documents):
    return any(pair.kind is PairKind.REPORT and pair.score >= JOINING for pair in pairs_of(documents))


@pytest.mark.parametrize("kind", DEVELOPMENTS)
def test_a_development_is_news_at_any_strictness(kind):
    assert not can_join(hours_apart(*DEVELOPMENTS[kind]))


@pytest.mark.parametrize("kind", TEMPLATES)
def test_one_pattern_with_another_name_is_another_story(kind):
    assert not can_join(hours_apart(*TEMPLATES[kind]))
    assert not can_join(day(*TEMPLATES[kind]))


@pytest.mark.parametrize("kind", RETELLINGS)
def test_the_same_event_told_again_later_joins(kind):
    assert stories_of(hours_apart(*RETELLINGS[kind])) == [[0, 1]]


def test_the_reports_of_a_development_make_a_story_of_their_own():
    awaited, told = DEVELOPMENTS["record"]
    retold = "Dele Okoro sets all-time scoring record|He scored 38 points against the Averil Gulls."
    documents = [*hours_apart(awaited, told), document(20, retold, hours=6)]
    assert stories_of(documents) == [[1, 20]]


def test_a_new_verb_among_other_reports_joins_them_only_while_they_are_unread():
    aground, refloated = DEVELOPMENTS["unlisted verb"]
    retold = "Orsk canal blocked as cargo ship Marisol runs aground|The Marisol is stuck on the canal's bank."
    documents = [*hours_apart(aground, refloated), document(20, retold, hours=1)]
    pairs, threshold = pairs_of(documents), THRESHOLDS[Strictness.BALANCED]
    for read, expected in ((False, [[0, 1, 20]]), (True, [[0, 20], [1]])):
        known = {0: Known("a", 0, read), 20: Known("b", 0, read), 1: Known("c")}
        assert form_stories_at(known, pairs, threshold) == expected
    [pair] = (pair for pair in pairs if (pair.first, pair.second) == (0, 1))
    why = explain(pair, *documents[:2])
    assert expit(why.start + sum(s.contribution for s in why.signals)) == pytest.approx(pair.score, abs=0.01)


def test_many_of_one_pattern_do_not_vouch_for_each_other():
    firms = ("Brightloom", "Oxhollow", "Marrowgate", "Tindervale", "Quenby", "Sallowby")
    assert stories_of(day(*(f"{firm}: Senior Python Engineer|Remote, full time." for firm in firms))) == []


def test_a_status_feeds_next_incident_is_not_its_last():
    incidents = (
        "Elevated API error rates in Frankfurt region|We are looking into errors in the Frankfurt region.",
        "API outage in Frankfurt region|We are looking into an outage in the Frankfurt region.",
    )
    assert not can_join(hours_apart(*incidents, source="status"))


@pytest.mark.parametrize(
    ("title", "text", "reported", "known"),
    [
        ("Banker convicted, could be jailed", "", Step.VERDICT, Step.VERDICT),
        ("Banker could be convicted", "", Step.AWAITED, Step.NONE),
        ("Minister to resign", "", Step.AWAITED, Step.NONE),
        ("Strike in May ends", "", Step.END, Step.END),
        ("Bank trial", "A verdict is expected. No arrests were made.", Step.NONE, Step.NONE),
        ("Raid on museum", "Two men were arrested", Step.NONE, Step.ARREST),
    ],
)
def test_a_step_that_is_awaited_or_denied_has_not_been_taken(title, text, reported, known):
    assert steps_of(tokens(title), tokens(text), ENGLISH) == (reported, known)


FOOTER = "Support the channel on Tipjar, follow Kilnworks for merchandise, and grab discount vouchers."
SHOP = ((Link("https://tipjar.example.org/kilnworks", "Tipjar"),),)


def channel(*titles):
    return [document(n, f"{title}|{FOOTER}", source="channel", links=SHOP) for n, title in enumerate(titles)]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_small_channels_footer_groups_nothing(count):
    titles = ("Glazing a teapot", "Glazing mistakes", "My new wheel", "Studio tour")
    assert not can_join(channel(*titles[:count]))


def test_a_channels_footer_is_never_the_reason_for_a_grouping():
    documents = channel(*(news.partition("|")[0] for news in (BRIDGE[1], BRIDGE[2], OTHER_NEWS[0])))
    [pair] = pairs_of(documents)
    why = explain(pair, *documents[:2])
    assert "bridge" in why.words
    assert set(tokens(FOOTER)).isdisjoint(tokens(" ".join((*why.words, *why.names))))
    assert not why.links
