from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.errors import InputError
from aggregator.library.editing import unsubscribe
from aggregator.reading.tagging import set_story_tags
from aggregator.search.query import parse_query
from aggregator.store.items.items import update_items
from aggregator.store.items.search_index import look_up
from aggregator.store.reading import search as search_module
from aggregator.store.reading.read_state import mark_stories_read, mute_stories, star_entries
from aggregator.store.reading.saved_searches import list_saved_searches, save_search
from aggregator.store.reading.search import Place, search
from aggregator.store.reading.stories import get_entry, get_story
from aggregator.store.reading.tags import TagCount, add_tag, list_tags, tags_of
from aggregator.values import FeedItem
from tests.support.factory import NOON


def results(database, user, text, after=None, limit=30):
    with database.read() as db:
        return search(db, user.id, parse_query(text), after, limit)


def titles(database, user, text):
    return sorted(hit.entry.title for hit in results(database, user, text).hits)


def test_words_are_found_however_they_are_written(database, make):
    alice = make.user()
    feed = make.feed(alice)
    texts = {
        "code": "Modern C++ and C# don’t mix",
        "fruit": "Vitamin C in berries, do not mix",
        "chinese": "今年中国经济增长放缓",
        "reversed": "济经",
        "accents": "Un cafe\u0301 à Łódź, Straße",
        "russian": "Выборы в МОСКВЕ",
        "hindi": "भारत की राजधानी",
        "korean": "서울에서 열린 회의",
        "arabic": "مَدِينَة جديدة",
        "emoji": "Launch🚀day",
        "long": "x" * 3000,
    }
    for title, text in texts.items():
        make.item(feed, title, text)
    expected = {
        "c++": ["code"],
        "c#": ["code"],
        "c": ["fruit"],
        "don't": ["code"],
        "berry": ["fruit"],
        '"berry"': [],
        "经济": ["chinese"],
        "CAFÉ lodz strasse": ["accents"],
        "москве": ["russian"],
        "भारत": ["hindi"],
        "भरत": [],
        "서울": ["korean"],
        "مدينة": ["arabic"],
        "🚀": ["emoji"],
        "x" * 300: ["long"],
        "mix\0vitamin": ["fruit"],
        '"not mix"': ["fruit"],
        '"mix not"': [],
        '"fruit vitamin"': [],
        "mix -modern": ["fruit"],
        'mix -"do not"': ["code"],
        "vita* OR launch": ["emoji", "fruit"],
        "mix AND vitamin": ["fruit"],
        "title:code": ["code"],
        "title:cod*": ["code"],
        "title:mix": [],
        "mix -title:code": ["fruit"],
        "-mix -经 -x*": ["accents", "arabic", "emoji", "hindi", "korean", "russian"],
        '"" * - ()': [],
    }

    assert {query: titles(database, alice, query) for query in expected} == expected


def test_any_text_is_a_query_and_any_text_can_be_indexed(database, make):
    alice = make.user()
    feed = make.feed(alice)
    syntax = st.sampled_from(
        [*"\"'\\-*():^&|!<>%_{}+# \0", "OR", "NOT", "NEAR", "feed:", "is:", "tag:", "title:"]
    )

    @given(st.lists(syntax | st.text(max_size=4), max_size=12).map("".join))
    def check(text):
        text_of_item = text.replace("\0", " ")
        entry_id = make.item(feed, "Item", text_of_item)
        results(database, alice, text)
        phrase = '"' + text_of_item.translate(dict.fromkeys(map(ord, '"“”„«»'), " ")).rstrip("*") + '"'
        if parse_query(phrase):
            assert results(database, alice, phrase).hits[0].entry.id == entry_id

    check()


def test_filters_narrow_by_feed_folder_tag_and_state(database, make):
    alice = make.user()
    post = make.feed(alice, title="City Post", folder="News/Local")
    times = make.feed(alice, "https://times.example.org/rss", title="Été", folder="Newsletters")
    a, b, c, d = (
        make.item(feed, name, "ferry") for feed, name in zip((post, post, times, times), "abcd", strict=True)
    )
    with database.write() as db:
        mark_stories_read(db, alice.id, [a], NOON)
        star_entries(db, alice.id, [b], NOON)
        add_tag(db, alice.id, [c], "To Do")
        mute_stories(db, alice.id, [d])
    expected = {
        'feed:"city post"': "ab",
        "ferry feed:times.example": "cd",
        "feed:city feed:ete": "abcd",
        "-feed:city": "cd",
        "feed:nowhere": "",
        "folder:news": "ab",
        "ferry folder:local is:unread": "b",
        "is:read": "ad",
        "ferry is:starred": "b",
        "ferry -is:starred -is:muted": "ac",
        'tag:"to do"': "c",
    }

    assert {query: "".join(titles(database, alice, query)) for query in expected} == expected


def test_a_story_is_one_result_shown_by_the_report_that_matches(database, make):
    alice = make.user()
    first = make.item(make.feed(alice), "Ferry halted", "No boats today")
    second = make.item(make.feed(alice), "Ferry crews strike", "Over pensions")
    story = make.story(alice, first, second)
    with database.write() as db:
        star_entries(db, alice.id, [first], NOON)

    assert [(hit.story.id, hit.entry.id) for hit in results(database, alice, "ferry").hits] == [
        (story, first)
    ]
    assert [hit.entry.id for hit in results(database, alice, "pensions is:starred").hits] == [second]


def test_another_users_items_are_never_found(database, make):
    alice, bob = make.user(), make.user()
    make.item(make.feed(alice, title="Diary", folder="Own"), "Secret ferry")
    make.item(make.feed(bob), "Public ferry")

    for query in ("ferry", "-nothing", "is:unread"):
        assert titles(database, bob, query) == ["Public ferry"]
    assert titles(database, bob, "feed:diary") == titles(database, bob, "folder:own") == []


def test_the_index_follows_edits_and_removals(database, make):
    alice = make.user()
    feed = make.feed(alice)
    entry_id = make.item(feed, "Café draft", "经济")
    with database.write() as db:
        update_items(db, {get_entry(db, alice.id, entry_id).item_id: FeedItem("Café final")}, NOON)
    assert titles(database, alice, "draft OR 经济") == []
    assert titles(database, alice, "final") == ["Café final"]

    with database.write() as db:
        unsubscribe(db, alice.id, feed.id)
        assert db.execute(look_up(db, parse_query("cafe").required).select()).all() == []


@pytest.mark.parametrize("query", ["ferry is:unread", "-bus is:unread", "ferry"])
def test_paging_across_windows_skips_and_repeats_nothing_while_reading(database, make, monkeypatch, query):
    monkeypatch.setattr(search_module, "WINDOW", 7)
    alice = make.user()
    feed = make.feed(alice)
    ids = [make.item(feed, "Ferry", published=NOON - timedelta(hours=n * 7 % 11)) for n in range(28)]
    make.story(alice, ids[0], ids[13], ids[27])

    seen, after = [], None
    while True:
        page = results(database, alice, query, after, limit=3)
        seen += [hit.story.id for hit in page.hits]
        with database.write() as db:
            mark_stories_read(db, alice.id, seen, NOON)
        make.item(feed, "Ferry, later")
        if not page.next:
            break
        after = Place.parse(str(page.next))

    assert sorted(seen) == sorted(set(ids) - {ids[13], ids[27]})


@pytest.mark.parametrize("query", ["ferry", "-bus"])
def test_oldest_first_holds_across_pages_and_windows(database, make, monkeypatch, query):
    monkeypatch.setattr(search_module, "WINDOW", 5)
    alice = make.user()
    feed = make.feed(alice)
    ids = [make.item(feed, "Ferry", published=NOON + timedelta(hours=n)) for n in range(11)]

    seen, after = [], None
    for _ in range(4):
        with database.read() as db:
            hits, after = search_module.search(db, alice.id, parse_query(query), after, 3, oldest_first=True)
        seen += [hit.story.id for hit in hits]

    assert (seen, after) == (ids, None)


def test_results_are_by_date_and_not_by_arrival(database, make):
    alice = make.user()
    for days in (2, 1, 3):
        make.item(make.feed(alice), f"Ferry {days}", published=NOON - timedelta(days=days), arrived=NOON)

    assert [hit.entry.title[-1] for hit in results(database, alice, "ferry").hits] == ["1", "2", "3"]


@pytest.mark.parametrize("text", ["x", "1.2", "1.2.3", "a.b.1_2"])
def test_a_mangled_position_is_refused(text):
    with pytest.raises(InputError):
        Place.parse(text)


def test_a_storys_tags_are_set_as_a_whole_and_only_by_its_reader(database, make):
    alice, bob = make.user(), make.user()
    first, second = make.item(make.feed(alice)), make.item(make.feed(alice))
    make.story(alice, first, second)
    with database.write() as db:
        for name in ("old", "kept", "kept"):
            add_tag(db, alice.id, [second], name)
        add_tag(db, bob.id, [first], "intruder")
        set_story_tags(db, alice.id, get_story(db, alice.id, first), ["kept", " to  read ", ""])

        assert tags_of(db, alice.id, [first, second]) == {first: ["to read"], second: ["kept"]}
        assert list_tags(db, alice.id) == [TagCount("kept", 1), TagCount("to read", 1)]
        assert (list_tags(db, bob.id), tags_of(db, bob.id, [first])) == ([], {})


def test_or_and_and_are_operators_after_a_filter_too(database, make):
    alice = make.user()
    post, bugle = make.feed(alice, title="Post"), make.feed(alice, title="Bugle")
    ferry, rail, _ = make.item(post, "Ferry"), make.item(bugle, "Rail"), make.item(bugle, "Tram")
    with database.write() as db:
        add_tag(db, alice.id, [ferry], "sea")
        star_entries(db, alice.id, [rail], NOON)

    for text, expected in {
        "feed:post OR feed:bugle": ["Ferry", "Rail", "Tram"],
        "feed:bugle AND rail": ["Rail"],
        "feed:bugle OR rail": ["Rail"],
        "tag:sea OR is:starred": ["Ferry", "Rail"],
        "tag:sea AND is:starred": [],
        "tag:sea OR is:starred feed:bugle": ["Rail"],
        "-is:starred OR feed:post": ["Ferry", "Tram"],
        "-tram AND feed:bugle": ["Rail"],
    }.items():
        assert titles(database, alice, text) == expected, text


def test_two_saved_searches_cannot_share_a_name(database, make):
    alice = make.user()
    with database.write() as db:
        for query, name in (("ferry", "Boats"), ("ferry", "boats"), ("rail", "Trains")):
            save_search(db, alice.id, query, name)

    with pytest.raises(InputError, match="already the name of the search ferry"), database.write() as db:
        save_search(db, alice.id, "rail", "BOATS")
    with database.read() as db:
        assert [each.name for each in list_saved_searches(db, alice.id)] == ["boats", "Trains"]
