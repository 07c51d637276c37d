from datetime import timedelta

from aggregator.evaluation.topic_fitting import Day, Poll, fit_topic_weights
from aggregator.grouping.documents import Document
from aggregator.grouping.text.profiles import analyse
from aggregator.grouping.topics.judging import judge_by, shipped_judge
from tests.support.affairs import QUAKE, TRIAL
from tests.support.factory import NOON

UNRELATED = [
    "Kestrel compiler gains faster builds",
    "Sourdough starters survive freezing",
    "Harbour seals return upriver",
    "Night trains add sleeper cabins",
    "Violin makers test maple",
    "Beekeepers report mild winter",
    "Museum restores clockwork swan",
    "Climbers map limestone caves",
]
GOOGLE = [
    ("Google adds cycling lanes to its maps", "Riders in forty cities can ask Google for quiet routes."),
    ("Google fined over advertising auctions", "A regulator found that Google favoured its own exchange."),
    ("Google opens a campus beside the harbour", "Two thousand Google engineers move in next spring."),
    ("Google recalls a faulty smartwatch charger", "The cable can overheat, Google warned owners."),
]
POLISH = [
    ("Powódź w Zarzeczynie. Wisławka przerwała wały", "Woda z Wisławki zalała centrum Zarzeczyna."),
    ("Wojsko pomaga powodzianom z Zarzeczyna", "Żołnierze umacniają wały nad Wisławką po powodzi."),
    ("Zarzeczyn liczy straty po powodzi", "Burmistrz chce nowych wałów na Wisławce i pomocy dla powodzian."),
]


def day(reports, subjects=(), feeds=100):
    """Each report is a story of its own, and arrives an hour after the last."""
    documents = [
        Document(
            id=at,
            source=f"feed {at % feeds}",
            published=NOON + timedelta(hours=at),
            title=title,
            text=text,
            url="",
        )
        for at, (title, text) in enumerate(reports)
    ]
    polls = [Poll([analyse(each)], {key: key for key in range(each.id + 1)}) for each in documents]
    return Day(list(subjects), polls)


def topics(day, judge=None):
    return list(day.topics(judge or shipped_judge()).values())


def test_an_affair_is_one_topic_by_the_hour_and_at_once_however_its_names_are_inflected():
    news = day([*QUAKE, *TRIAL, *POLISH])
    assert topics(news) == topics(news.at_once()) == [0] * 5 + [5] * 2 + [7] * 3


def test_a_year_is_not_a_topic():
    assert topics(day([(f"{each} in 2031", "") for each in UNRELATED])) == list(range(8))


def test_a_famous_name_is_not_a_topic():
    assert topics(day([*QUAKE, *GOOGLE])) == [0] * 5 + [5, 6, 7, 8]


def test_boilerplate_that_several_feeds_share_is_not_a_topic():
    posts = [(each, "submitted by a member [link] [comments]") for each in UNRELATED]
    assert topics(day(posts, feeds=2).at_once()) == list(range(8))


def test_fitted_weights_follow_the_labels():
    for subjects, count in (("aaaaabb", 2), ("abcdefg", 7)):
        news = day([*QUAKE, *TRIAL], subjects)
        assert len(set(topics(news, judge_by(fit_topic_weights([news]))))) == count
