from itertools import count

import pytest

from aggregator.briefing.coverage import HOUR, coverage_of
from aggregator.briefing.openings import opening
from aggregator.briefing.ranking import Reader, rank, select
from aggregator.values.briefing import Report

IDS = count(1)


def report(topic, feed, title=None, site=None, hour=0, copy=False):
    key = next(IDS)
    url = f"https://{site or f'paper{feed}.example'}/{key}"
    return Report(key, key, topic, feed, hour * HOUR, copy, 0, title or f"{topic}x", url)


def carried(topic, feeds, **fields):
    return [report(topic, feed, **fields) for feed in feeds]


def ranked(reports, **reader):
    return rank(coverage_of(reports), Reader(**reader))


def ids(picks):
    return [pick.topic_id for pick in picks]


def test_only_independent_outlets_count():
    wire = [report(1, 1), *carried(1, range(2, 9), copy=True)]
    sections = [report(2, 1, site="www.post.example"), report(2, 2, site="sport.post.example")]
    shared_links = [report(3, 1, site=f"site{number}.example") for number in range(3)]
    blogs = [report(4, 1, site="ann.blogs.example"), report(4, 2, site="bo.blogs.example")]

    picks = {pick.topic_id: pick for pick in ranked(wire + sections + shared_links + blogs)}

    assert {key: pick.outlets for key, pick in picks.items()} == {1: 1, 2: 1, 3: 1, 4: 2}
    assert next(iter(picks)) == 4
    assert picks[1].reasons == ["One outlet carries it, not counting 7 copies."]


def test_fresh_news_wins_among_equals_but_not_over_last_week_s_big_event():
    reports = carried(1, range(3), hour=200) + carried(2, range(3), hour=100) + carried(3, range(6))

    assert ids(ranked(reports)) == [3, 1, 2]


def test_a_followed_topic_comes_first():
    first, _ = ranked([*carried(1, range(20)), report(2, 1)], followed={2})

    assert (first.topic_id, first.reasons[0]) == (2, "You follow this topic.")


def test_a_topic_much_like_one_above_gives_way():
    quake = carried(1, range(6), title="Earthquake strikes Kesmir in Valdoria")
    twin = carried(2, range(5), title="Valdoria earthquake: Kesmir counts its dead")

    picks = ranked(quake + twin + carried(3, range(3), title="Ferry crews end strike"))

    assert ids(picks) == [1, 3, 2]
    assert "much like “Earthquake strikes" in picks[2].reasons[-1]


def test_a_row_s_next_story_is_the_one_that_says_something_else():
    def story(key, feeds, title):
        return [each._replace(story_id=key) for each in carried(1, range(feeds), title=title)]

    reports = story(1, 6, "Earthquake strikes Kesmir") + story(2, 4, "Strong earthquake strikes in Kesmir")
    reports += story(3, 3, "Dam bursts upstream") + story(4, 1, "Why soft soil shakes")
    reports += story(5, 1, "Your Monday briefing")

    assert ranked(reports)[0].story_ids == [1, 3, 4, 2, 5]


def test_of_a_row_s_other_stories_a_stale_or_curt_headline_comes_last():
    lead = [each._replace(story_id=0) for each in carried(1, range(5), hour=24)]
    stale = report(1, 1, "Dozens feared dead as blocks of flats fall")
    curt = report(1, 1, "Searching", hour=24)
    latest = report(1, 1, "Toll passes four thousand, minister says", hour=23)

    assert ranked([*lead, stale, curt, latest])[0].story_ids[1] == latest.id


def test_what_was_passed_over_neither_leads_nor_ranks_as_news():
    passed_over = [each._replace(story_id=0) for each in carried(1, range(5))]
    read = next(IDS)
    since, other = report(1, 1), carried(2, range(3))

    first, second = ranked([*passed_over, since, *other], read_up_to={1: read})

    assert (first.topic_id, first.new_since_read) == (2, None)
    assert (second.story_ids, second.new_since_read) == ([since.id, 0], 1)
    assert "was there when you read" in second.reasons[-1]


def test_an_afterthought_does_not_displace_the_event():
    event = [each._replace(story_id=1) for each in carried(1, range(5))]

    assert ranked([*event, report(1, 1, hour=120)])[0].story_ids[0] == 1


def test_a_busy_feed_takes_turns_with_the_others():
    flood = [report(topic, 1, hour=10) for topic in range(100, 140)]

    assert ids(ranked([*flood, report(1, 2, hour=1), report(2, 3)]))[:4] == [139, 1, 2, 138]


def test_quiet_feeds_get_a_place_each_within_the_length():
    news = [each for topic in range(100, 140) for each in carried(topic, range(3))]
    posts = [report(1, 51, hour=3), report(2, 51, hour=2), report(3, 52, hour=1), report(4, 53)]
    picks = ranked(news + posts, quiet_feeds={51, 52, 53})

    chosen = select(picks, 10)

    assert (len(chosen.main), ids(chosen.quiet)) == (8, [1, 3])
    assert 53 in chosen.unheard
    assert sorted(ids(chosen.shown + chosen.left_out)) == sorted(ids(picks))
    assert select(picks, 50) == (picks, [], [])


FIRST = "Ferry crews in Port Alder ended their strike on Sunday."


@pytest.mark.parametrize(
    "before",
    [
        "<figure><img src='a'><figcaption>A ferry at its berth last week.</figcaption></figure>",
        "<p><img src='a'></p><p><em>A ferry at its berth in the harbour last week.</em></p>",
        "<p>A ferry at its berth in the harbour last week. | Photo by Ann Lee</p>",
        "<ul><li><a href='a'>Follow our live blog for the latest on the ferries, all day.</a></li></ul>",
        "<h2>What it means.</h2><p>By Ann Lee</p>",
        "<p>Strike ends!</p><img src='a'>",
        "<p>Article URL: https://example.org/a</p><p>Points: 12</p>",
    ],
)
def test_an_extract_is_the_article_s_opening(before):
    assert opening(f"{before}<p>{FIRST}</p>", "Strike ends") == FIRST


def test_an_extract_parts_a_standfirst_from_the_text_and_drops_read_more():
    standfirst = "Deal after nine days raises the pay of crews by six percent"
    content = f"<p>{standfirst}</p><p>{FIRST}</p><p><a href='a'>Read more…</a></p>"

    assert opening(content, "Ferry") == f"{standfirst} · {FIRST}"


def test_an_extract_keeps_emphasis_and_is_short():
    assert opening("<img src='a'><p>The <em>Alder</em> sails again.</p>", "Ferry") == "The Alder sails again."
    assert opening("", "Ferry") == opening("<a href='a'>Comments</a>", "Ferry") == ""
    assert len(opening("渡" * 5000, "Ferry")) < 330
