import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.feeds.dates import DateReader


def parse_date(text):
    return DateReader().read(text)


@pytest.mark.parametrize(
    "written",
    [
        "Fri, 14 Aug 2026 15:30:00 GMT",
        "Fri, 14 Aug 2026 11:30:00 -0400",
        "Mon, 14 Aug 26 17:30 +02:00",
        "Friday, 14 August 2026 15:30:00",
        "Fri,14 Aug 2026 17:30:00 GMT+2",
        "Fri, 14 Aug 2026 21:00:00 +0530 (IST)",
        "Fri, 14 Aug 2026 17:30:00 CEST",
        "Sat, 15 Aug 2026 00:30:00 KST",
        "Sat, 15 Aug 2026 01:30:00 AEST",
        "Fri, 14 Aug 2026 21:00:00 IST",
        "Fri, 14 Aug 2026 16:30:00 BST",
        "14-Aug-2026 15:30:00 UT",
        "2026-08-14T15:30:00.123456789Z",
        "2026-08-14t17:30:00+0200",
        "2026-08-14T15:30:00z",
        "2026-08-14 08:30:00 PDT",
        "2026-08-14 17:30:00 +0200 CEST",
        "2026/8/14 15:30",
        "20260814T153000Z",
        "2026-Aug-14 15:30:00",
        "Fri, 14 Aug 2026T15:30:00Z",
        "金, 14 8月 2026 23:30:00 +0800",
        "Fri, 14 Aug 2026 15.30.00 GMT",
        "2026年8月14日 下午3:30",
        "2026. 8. 14. 오후 3:30",
        "1786721400",
        "1786721400000",
        "Fri Aug 14 15:30:00 2026",
        "Fri Aug 14 17:30:00 +0200 2026",
        "Fri Aug 14 2026 17:30:00 GMT+0200 (Central European Summer Time)",
        "August 14th, 2026 at 3:30 PM",
        "Friday, August 14, 2026 - 11:30am EDT",
        "Fri, 08/14/2026 - 15:30",
        "14.08.2026 15:30",
        "14/08/2026 15:30:00",
        "ven., 14 août 2026 17:30:00 +0200",
        "mar, 14 ago 2026 17:30:00 +0200",
        "14 de agosto de 2026 12:30 BRT",
        "Fr, 14. August 2026 17:30:00 MESZ",
        "pt., 14 sierpnia 2026 17:30:00 +0200",
        "Пт, 14 авг 2026 18:30:00 +0300",
        "Cum, 14 Ağu 2026 18:30:00 +0300",
        "2026年8月14日 23:30:00 +0800",
        "\n  Fri, 14 Aug 2026\u00a015:30:00 Z ",
    ],
)
def test_spellings_of_one_instant(written):
    assert parse_date(written) == datetime(2026, 8, 14, 15, 30, tzinfo=UTC)


@pytest.mark.parametrize(("word", "month"), [("juin", 6), ("juil.", 7), ("März", 3), ("мая", 5), ("mrt", 3)])
def test_months_that_begin_alike_are_told_apart(word, month):
    assert parse_date(f"3 {word} 2026") == datetime(2026, month, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    ["", "yesterday", "0000-00-00 00:00:00", "Thu, 01 Jan 1970 00:00:00 GMT", "31 Feb 2026", "03/04/2026"],
)
def test_placeholders_and_ambiguous_dates_are_no_date(written):
    assert parse_date(written) is None


def test_a_dotted_date_has_its_day_first():
    assert parse_date("05.03.2026 10:00") == datetime(2026, 3, 5, 10, tzinfo=UTC)


def test_only_standard_dates_are_read_after_many_unreadable_ones():
    dates = DateReader()
    assert all(dates.read(f"{day} août 2026") for day in range(1, 31))
    assert not any(dates.read(f"week {number} or so") for number in range(500))

    assert dates.read("3 août 2026") is None
    assert dates.read("2026-08-03") == datetime(2026, 8, 3, tzinfo=UTC)


def test_an_ordinary_feed_imports_no_slow_library():
    script = """
import sys
from tests.support.feeds import parse, rss
dates = ["Fri, 14 Aug 2026 11:30:00 EDT", "2026-08-14T15:30:00Z", "0000-00-00 00:00:00", ""]
parse(rss(*(f"<title>Café</title><pubDate>{date}</pubDate>" for date in dates)))
assert not {"dateparser", "feedparser", "ftfy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@given(st.text("0123456789 :-+/.TZ,AugMarpm²٣", max_size=40))
def test_any_text_gives_a_time_in_utc_or_none(written):
    moment = parse_date(written)

    assert moment is None or moment.tzinfo is UTC
