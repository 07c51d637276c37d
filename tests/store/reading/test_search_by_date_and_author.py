from dataclasses import replace
from datetime import timedelta

import time_machine

from aggregator.search.query import parse_query
from aggregator.store.accounts.users import save_preferences
from aggregator.store.reading.search import search
from tests.support.factory import NOON


def found(database, user, queries):
    with database.read() as db:
        results = {text: search(db, user.id, parse_query(text)).hits for text in queries}
    return {text: "".join(sorted(hit.entry.title for hit in hits)) for text, hits in results.items()}


def test_dates_are_those_of_the_readers_calendar(database, make):
    alice = make.user()
    feed = make.feed(alice)
    # In Tokyo, noon UTC is 21:00 on 2 March.
    for title, hours in {"a": 0, "b": 21, "c": 22, "d": 46, "e": 24 * 70}.items():
        make.item(feed, title, "ferry after lunch" * (title == "c"), NOON - timedelta(hours=hours))
    with database.write() as db:
        save_preferences(db, alice.id, replace(alice.preferences, time_zone="Asia/Tokyo"))
    expected = {
        "date:today": "ab",
        "date:Yesterday": "c",
        "date:2026-03-02": "ab",
        "date:2026/2": "d",
        "date:2025-12": "e",
        "date:2026": "abcd",
        "-date:2026-03": "de",
        "after:2026-03-01": "abc",
        "before:2026-03-01": "de",
        "after:2026-02 before:today": "cd",
        "after:12h": "a",
        "date:1d": "abc",
        "before:2w": "e",
        "after:9999w": "abcde",
        "ferry after:7d": "c",
        "after:lunch": "c",
        "date:2026-02-30": "",
        "before:0000": "",
    }
    with time_machine.travel(NOON, tick=False):
        assert found(database, alice, expected) == expected


def test_authors_are_found_by_whole_words_of_the_byline(database, make):
    alice, bob = make.user(), make.user()
    feed = make.feed(alice)
    for title, author in {
        "a": "Zoë Quill",
        "b": "By ZOE QUILL and Ann Lee",
        "c": "Anna Leeds",
        "d": "",
    }.items():
        make.item(feed, title, "ferry" * (title == "b"), author=author)
    make.item(make.feed(bob), "x", author="Ann Lee")
    expected = {
        "author:zoe": "ab",
        'author:"ann lee"': "b",
        "author:ann*": "bc",
        "author:lee author:leeds": "bc",
        "-author:quill": "cd",
        "ferry author:quill": "b",
        "author:%": "",
    }
    assert found(database, alice, expected) == expected
