"""From feeds on a loopback web to one story, through polling, page fetching and grouping."""

from aggregator.clock import utc_now
from aggregator.crawling.pages import fetch_pages
from aggregator.polling.poll import poll_feeds
from aggregator.settings import PagesSettings
from aggregator.store.reading.stories import every_story
from aggregator.stories.group import group_items
from tests.support.http import Server, reply
from tests.support.pages import HTML, paths

BUDGET = 8
FIRST = (
    "Harbour bridge shut after inspectors find cracks",
    "Commuters in Port Averil face months of detours while engineers examine the girders.",
)
SECOND = (
    "Ferries to run all night in Port Averil",
    "Extra boats will carry commuters for as long as the crossing stays closed, the mayor said.",
)
CITED = (
    "https://works.example.org/reports/averil-span-fatigue-survey",
    "https://city.example.org/notices/emergency-crossing-order",
    "https://transit.example.org/plans/contingency-timetable",
)
ELSEWHERE = (
    "https://boats.example.org/fleet/catamaran-refit",
    "https://union.example.org/talks/overtime-agreement",
    "https://tides.example.org/tables/spring-equinox",
)
OTHER_NEWS = (
    [
        (
            "Orchestra appoints a new conductor",
            "She takes up the baton in autumn with a cycle of symphonies.",
        ),
        ("Wheat harvest beats every forecast", "A mild spring left farmers with fuller barns than expected."),
    ],
    [
        (
            "Goalkeeper retires aged forty",
            "He kept more clean sheets than anyone in the history of the league.",
        ),
        ("Comet will be visible next week", "Astronomers advise looking east an hour before the sun rises."),
    ],
)


def publish(site, lead, cited, others):
    """A feed of short summaries, in which only the articles' pages have links."""
    items = ""
    for number, (title, summary) in enumerate([lead, *others], start=100):
        # The page adds no word to the summary, so only its links can change the outcome.
        words = summary.split()
        for place, address in enumerate(cited if number == 100 else (), start=1):
            words[-place] = f'<a href="{address}">{words[-place]}</a>'
        page = f"<html><title>{title}</title><body><article><p>{' '.join(words)}</p></article></body></html>"
        url = site.add(f"/{number}", reply(page, headers=HTML))
        items += f"<item><title>{title}</title><link>{url}</link><description>{summary}</description></item>"
    return site.add("/feed", f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>')


def grouped_titles(database, user):
    with database.read() as db:
        return [
            {entry.title for entry in story.entries} for story in every_story(db, user.id) if story.others
        ]


def read_the_news(database, settings, make, cited_by_second):
    """Returns the groups before and after pages are fetched, and the requests that this took."""
    settings = settings.model_copy(update={"pages": PagesSettings(fetch="always", daily_budget=BUDGET)})
    user = make.user()
    with Server("127.0.0.1") as herald, Server("127.0.0.2") as courier:
        make.feed(user, publish(herald, FIRST, CITED, OTHER_NEWS[0]), allow_private=True)
        make.feed(user, publish(courier, SECOND, cited_by_second, OTHER_NEWS[1]), allow_private=True)
        poll_feeds(database, settings, everything=True)
        group_items(database, settings)
        before = grouped_titles(database, user)

        fetch_pages(database, settings, utc_now())
        group_items(database, settings)
        return before, grouped_titles(database, user), paths(herald) + paths(courier)


def test_reports_that_text_leaves_apart_are_grouped_by_their_related_links(database, settings, make):
    before, after, requests = read_the_news(database, settings, make, CITED)
    assert before == []
    assert after == [{FIRST[0], SECOND[0]}]
    assert len([path for path in requests if path != "/feed"]) <= BUDGET


def test_the_same_pages_with_other_links_stay_apart(database, settings, make):
    before, after, requests = read_the_news(database, settings, make, ELSEWHERE)
    assert before == after == []
    assert requests.count("/100") == 2
