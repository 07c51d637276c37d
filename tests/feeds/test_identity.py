from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.feeds.identity import distinct, fingerprint_of, match
from aggregator.values import Enclosure, FeedItem

DAY = datetime(2026, 2, 1, 9, tzinfo=UTC)


def post(n, **changes):
    item = FeedItem(
        f"Title {n}", f"http://example.org/{n}", f"p{n}", text=f"Text {n}", published=DAY + timedelta(n)
    )
    return replace(item, **changes)


def matches(before, after):
    return match([fingerprint_of(item) for item in after], [fingerprint_of(item) for item in before])


# How a feed writes item `n` on poll number `poll`.
HABITS = {
    "steady": lambda n, poll: post(n),
    "edits everything but the guid and link": lambda n, poll: post(
        n, title=f"{n}/{poll}", text=f"{n}/{poll}", published=DAY + timedelta(n, poll)
    ),
    "renames its slugs": lambda n, poll: post(n, title=f"{n}/{poll}", url=f"http://example.org/{n}-{poll}"),
    "regenerates guids": lambda n, poll: post(n, guid=f"{n}-{poll}"),
    "regenerates guids and counts views": lambda n, poll: post(n, guid=f"{n}-{poll}", text=f"{poll} views"),
    "regenerates guids and dates": lambda n, poll: post(
        n, guid=f"{n}-{poll}", published=DAY + timedelta(poll)
    ),
    "has one guid for all": lambda n, poll: post(n, guid="none"),
    "has one guid, no dates and counters": lambda n, poll: post(n, guid="0", published=None, text=f"{poll}"),
    "numbers guids by position": lambda n, poll: post(n, guid=f"{n % 4}"),
    "has no guids or dates": lambda n, poll: post(n, guid="", published=None, text=f"{poll} going"),
    "has no guids and edits titles": lambda n, poll: post(n, guid="", title=f"{n}/{poll}"),
    "has one link and date for all": lambda n, poll: post(
        n, guid="", url="http://example.org/", published=DAY
    ),
    "has only titles": lambda n, poll: FeedItem(f"Title {n}"),
    "repeats a daily notice": lambda n, poll: post(n, title="Tides", url="http://example.org/tides"),
    "repeats an undated notice": lambda n, poll: post(
        n, title="Tides", url="http://example.org/t", published=None
    ),
    "moves to https": lambda n, poll: post(
        n, guid=f"{('http://', 'https://www.')[poll % 2]}example.org/{n}", text=f"{poll}", url=""
    ),
    "moves to another domain": lambda n, poll: post(n, guid="", url=f"https://site{poll}.example.org/{n}"),
    "hands out session ids": lambda n, poll: FeedItem(f"{n}", f"http://example.org/?p={n}&PHPSESSID=a{poll}"),
    "numbers by position under one link": lambda n, poll: post(n, guid=f"{n % 4}", url="http://example.org/"),
    "numbers by position under one date": lambda n, poll: post(n, guid=f"{n % 4}", published=DAY),
    "numbers by position over one teaser": lambda n, poll: post(n, guid=f"{n % 4}", text="Read on"),
    "hashes its words into guids": lambda n, poll: post(
        n, guid=f"{n}-{poll * (n % 2)}", title=f"{n}/{poll * (n % 2)}"
    ),
    "changes its software": lambda n, poll: post(
        n, guid=f"{poll}-{n}", url=f"http://example.org/{poll}/{n}", text=f"Text {n}, by {poll}"
    ),
    "respells its links": lambda n, poll: FeedItem(
        f"{n}", "http://example.org/" + (f"é?a={n}&b=1", f"%C3%A9?b=1&a={n}")[poll % 2], text=f"{poll}"
    ),
    "tells episodes apart by a query": lambda n, poll: FeedItem(
        "Show", guid=f"e{n}", enclosures=(Enclosure(f"https://example.org/get.mp3?id={n}"),)
    ),
    "has only pictures to tell by": lambda n, poll: FeedItem(
        "Comic", text="Today", image_url=f"https://example.org/{n}.png"
    ),
    "signs its audio": lambda n, poll: FeedItem(
        "Episode", enclosures=(Enclosure(f"https://example.org/{poll}/{n}.mp3?token={poll}"),)
    ),
}


@pytest.mark.parametrize("habit", HABITS)
@settings(max_examples=25)
@given(steps=st.lists(st.integers(0, 6), min_size=1, max_size=5), random=st.randoms())
def test_every_item_is_stored_exactly_once_as_a_feed_moves_on(habit, steps, random):
    stored, fingerprints, first = [], [], 0
    for poll, step in enumerate([0, *steps]):
        first += step
        numbers = random.sample(range(first, first + 4), 4)
        listed = [each for _, each in distinct(HABITS[habit](n, poll) for n in numbers)]
        matched = match(listed, fingerprints)
        for at, (number, fingerprint) in enumerate(zip(numbers, listed, strict=True)):
            if at in matched:
                assert stored[matched[at]] == number
                fingerprints[matched[at]] = fingerprint
            else:
                assert number not in stored
                stored.append(number)
                fingerprints.append(fingerprint)


@given(
    st.lists(st.builds(post, st.integers(0, 3), guid=st.sampled_from(["", "a"]), text=st.sampled_from("xy")))
)
def test_the_same_document_again_matches_one_to_one(items):
    fingerprints = [each for _, each in distinct(items)]

    assert match(fingerprints[::-1], fingerprints) == {
        at: len(fingerprints) - 1 - at for at in range(len(fingerprints))
    }


@pytest.mark.parametrize("guid", ["", "latest", "0f8fad5bd9cb469fa16570867728950e"])
def test_a_feed_of_one_item_does_not_overwrite_yesterdays(guid):
    assert matches([post(1, guid=guid)], [post(2, guid=guid)]) == {}


def test_a_live_story_is_followed_by_its_minted_guid_alone():
    guid = "0f8fad5b-d9cb-469f-a165-70867728950e"

    assert matches([post(1, guid=guid), post(2)], [post(3), post(4, guid=guid)]) == {1: 0}


def test_an_unchanged_notice_under_a_new_guid_and_date_is_new_where_guids_hold():
    notice = post(1, guid="tomorrow", published=DAY + timedelta(9))

    assert matches([post(1), post(2)], [notice, post(2)]) == {1: 1}


def test_an_item_listed_twice_is_one():
    assert len(distinct([post(1), post(1, guid="again"), post(1, published=DAY), post(2)])) == 2


def test_items_that_differ_only_in_their_links_are_all_kept():
    items = [post(1, guid="", content=f'<a href="https://example.org/{n}">Read</a>') for n in (1, 2)]
    fingerprints = [each for _, each in distinct(items)]

    assert match(fingerprints[::-1], fingerprints) == {0: 1, 1: 0}


@pytest.mark.parametrize("shared", [{"title": "Daily"}, {"text": "Read on"}, {"published": DAY}])
def test_a_lone_item_needs_more_than_its_label_and_one_field(shared):
    assert matches([post(1, guid="latest", **shared)], [post(2, guid="latest", **shared)]) == {}


@pytest.mark.parametrize(("hours", "expected"), [(2, {0: 0, 1: 1}), (24, {1: 1})])
def test_without_guids_a_notice_redated_is_an_edit_until_the_next_day(hours, expected):
    notice, other = post(1, guid=""), post(5, guid="")
    later = replace(notice, text="High water", published=notice.published + timedelta(hours=hours))

    assert matches([notice, other], [later, other]) == expected


def test_an_edit_is_found_where_the_other_items_show_that_guids_are_regenerated():
    before = [post(n, published=None) for n in (1, 2)]
    after = [replace(before[0], guid="x", text="Corrected"), replace(before[1], guid="y")]

    assert matches(before, after) == {0: 0, 1: 1}


def test_a_set_of_daily_notices_with_new_guids_is_new():
    before = [post(n) for n in (1, 2)]
    after = [
        replace(each, guid=f"{each.guid}b", text=each.guid, published=DAY + timedelta(9)) for each in before
    ]

    assert matches(before, after) == {}
