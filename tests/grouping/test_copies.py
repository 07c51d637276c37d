from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.grouping.copies.checks import text_overlap
from aggregator.grouping.copies.finding import MAX_HOLDERS, PAIRS_OF_A_SPARE, CopyIndex, fingerprints
from aggregator.grouping.documents import Document
from aggregator.values import Link

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
TITLE = "Ferry crews end strike after pay deal"
LEAD = (
    "Ferry crews in Port Alder ended their nine-day strike on Sunday after the harbour board agreed a deal "
    "that raises pay by six percent and restores the winter timetable to the outer islands."
)
BODY = (
    f"{LEAD} Sailings resume at dawn, the union said, although two boats still wait for inspection. Island"
    " shops had begun to ration bread and fuel. The board will borrow to cover the cost, and has not "
    "ruled out higher fares next summer, when a new pier is due to open at Eastmere."
)
FRAME = (
    "Thanks for reading. Subscribe to our newsletter for daily updates, follow us wherever you follow "
    "things, and support independent local journalism by becoming a member today. Members get every "
    "article without adverts."
)


def item(number, title=TITLE, text="", url=None, source=None, days=0, **more):
    url = f"https://site{number}.example/2026/{number}" if url is None else url
    return Document(number, source or f"feed{number}", NOON + timedelta(days=days), title, text, url, **more)


def copies(*documents):
    """Found alike in one batch and one at a time."""
    together = CopyIndex().add(documents)
    index = CopyIndex()
    assert {pair for document in documents for pair in index.add([document])} >= set(together)
    return [(pair.first, pair.second, pair.kind) for pair in together]


def test_one_address_is_a_copy_years_later_under_any_title():
    first = item(1, url="https://example.org/2026/strike")
    second = item(2, "Worth a read", url="http://m.example.org/2026/strike?utm_source=x", days=900)
    assert copies(first, second) == [(1, 2, "address")]


def test_posts_on_link_sites_are_copies_of_their_article():
    url = "https://example.org/2026/strike"
    reddit = item(2, url="https://www.reddit.com/r/boats/comments/1x/a/", links=((Link(url, "[link]"),),))
    news = item(3, text=f"Article URL: {url} Points: 4", url="https://news.ycombinator.com/item?id=1")
    assert copies(item(1, url=url), reddit, news) == [(1, 2, "address"), (1, 3, "address"), (2, 3, "address")]


def test_declared_canonical_url_counts_only_between_related_titles():
    original = item(1, url="https://example.org/2026/strike")
    assert copies(original, item(2, canonical_url=original.url)) == [(1, 2, "address")]
    assert not copies(original, item(2, "Choir wins a prize", canonical_url=original.url))


@pytest.mark.parametrize("url", ["https://example.org/", "https://example.org/latest-news", ""])
def test_home_and_section_pages_are_no_articles(url):
    assert not copies(item(1, url=url), item(2, "Choir wins a prize", url=url))


def test_link_that_a_whole_feed_shares_is_no_article():
    url = "https://example.org/show/8841"
    episodes = [item(n, title, url=url, source="show") for n, title in enumerate(["Knots", "Tides", "Sails"])]
    assert not CopyIndex().add([*episodes, item(9, "A good podcast", url=url)])


def test_reused_page_is_no_copy_of_its_earlier_edition():
    url = "https://example.org/quill/releases/latest"
    assert not copies(item(1, "Quill 4.1 released", url=url), item(2, "Quill 4.2 released", url=url))
    assert not copies(item(1, url=f"{url}#post-1"), item(2, "Choir wins a prize", url=f"{url}#post-2"))


def test_wire_copy_with_a_new_title_dateline_and_footer():
    wire = item(
        2, "Port Alder strike over as harbour board raises pay", f"ALDER (Wire) — {BODY} © Wire", days=400
    )
    assert copies(item(1, text=BODY), wire) == [(1, 2, "text")]


def test_excerpt_is_contained_in_its_article():
    [pair] = CopyIndex().add([item(1, text=BODY), item(2, "Port Alder ferry strike over", f"{LEAD[:-20]}…")])
    resemblance, containment = text_overlap(pair)
    assert resemblance < 0.5
    assert containment > 0.95


def test_copy_in_a_script_without_spaces():
    text = "港口渡轮员工周日结束了为期九天的罢工，港务局同意加薪百分之六，并恢复前往外岛的冬季航班。"
    other = "山区小学的合唱团周六在全国比赛中获得第一名，校长说孩子们每天放学以后都坚持练习两个小时。"
    found = copies(
        item(1, "渡轮员工结束罢工", text),
        item(2, "港务局同意加薪", f"本报讯：{text}"),
        item(3, "合唱团获奖", other),
    )
    assert found == [(1, 2, "text")]


@pytest.mark.parametrize("source", [None, "one feed"])
def test_shared_frame_or_blurb_is_no_copy(source):
    def pair(first, second, titles=("Ferry strike ends", "Choir wins prize")):
        return copies(item(1, titles[0], first, source=source), item(2, titles[1], second, source=source))

    assert not pair(FRAME, FRAME)
    assert not pair(f"{FRAME} The strike ends.", f"{FRAME} The choir wins.")
    assert not pair(FRAME, FRAME, ("Daily local journalism: apples", "Daily local journalism: pears"))


def test_recurring_title_with_a_standing_summary_is_no_copy():
    assert not copies(*(item(n, "News bulletin", FRAME, source="radio") for n in (1, 2)))


def test_round_up_is_no_copy_of_an_item_it_quotes():
    round_up = item(
        2, "Choir prize, school roof and more", f"{LEAD} The choir won a prize. The school roof leaks."
    )
    assert not copies(item(1, text=LEAD), round_up)


def test_site_rule_is_learned_from_copies_and_then_finds_items_without_text():
    def both(number, title, text):
        url = f"https://example.org/story/{number}?desk="
        return [
            item(2 * number + n, title, text, url + desk, desk) for n, desk in enumerate(["home", "world"])
        ]

    index = CopyIndex()
    assert not index.add(both(1, "Choir wins a prize", ""))
    for number, subject in enumerate(["ferry", "harbour"], 2):
        text = " ".join(f"{subject}{n}" for n in range(20))
        assert [pair.kind for pair in index.add(both(number, f"About the {subject}", text))] == ["text"]
    assert [pair.kind for pair in index.add(both(9, "School roof leaks", ""))] == ["address"]


def test_work_for_one_article_in_very_many_feeds_is_bounded():
    found = CopyIndex().add([item(n, url="https://example.org/2026/strike") for n in range(150)])
    assert sum(pair.second == MAX_HOLDERS - 1 for pair in found) == MAX_HOLDERS - 1
    assert sum(pair.second == 149 for pair in found) == PAIRS_OF_A_SPARE


def test_fingerprints_never_change_because_they_are_stored():
    assert sum(fingerprints(item(1, text=BODY), {})) == 497806093286906


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(), st.text(min_size=30), st.text())
def test_no_text_crashes_or_merges_with_a_stranger(title, text, url):
    odd = item(2, title, text + "\ud800", url)
    assert all(
        1 not in pair[:2] for pair in copies(item(1, text=BODY), odd, replace(odd, id=3, source="other"))
    )
