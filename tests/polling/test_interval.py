from datetime import UTC, datetime, timedelta

import pytest

from aggregator.fetch.waits import freshness, retry_after
from aggregator.polling.interval import IntervalPolicy

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
POLICY = IntervalPolicy(shortest=15 * MINUTE, longest=6 * HOUR)


@pytest.mark.parametrize(("gap", "interval"), [(MINUTE, 15 * MINUTE), (4 * HOUR, HOUR), (7 * DAY, 6 * HOUR)])
def test_the_interval_follows_the_gap_between_recent_items(gap, interval):
    dates = [NOON - 900 * DAY, None, *(NOON - number * gap for number in range(10))]

    assert POLICY.after_news(2 * HOUR, dates) == interval


def test_undated_news_speeds_polling_up_and_silence_slows_it_down():
    assert POLICY.after_news(2 * HOUR, [None, None]) == HOUR
    assert POLICY.after_no_news(HOUR) == 72 * MINUTE
    assert POLICY.after_no_news(6 * HOUR) == 6 * HOUR


def test_errors_double_the_wait_up_to_a_day():
    waits = [POLICY.after_errors(15 * MINUTE, count) for count in (1, 2, 3, 5000)]

    assert waits == [30 * MINUTE, HOUR, 2 * HOUR, DAY]


@pytest.mark.parametrize(("hint", "wait"), [(MINUTE, HOUR), (3 * HOUR, 3 * HOUR)])
def test_polls_are_spread_but_never_sooner_than_a_hint(hint, wait):
    times = {POLICY.next_poll(NOON, HOUR, hint) for _ in range(50)}

    assert len(times) > 3
    assert {(time.second, time.microsecond) for time in times} == {(0, 0)}
    assert NOON + wait <= min(times) <= max(times) <= NOON + wait * 1.1


@pytest.mark.parametrize(("interval", "hint"), [(15 * MINUTE, 30 * DAY), (6 * HOUR, 0 * HOUR)])
def test_neither_a_hint_nor_spreading_goes_past_the_longest_interval(interval, hint):
    times = {POLICY.next_poll(NOON, interval, hint) for _ in range(50)}

    assert len(times) > 10
    assert NOON + 5 * HOUR < min(times) <= max(times) <= NOON + 6 * HOUR


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"cache-control": "public, Max-Age=600", "age": "100"}, 500),
        ({"cache-control": "s-maxage=600"}, 0),
        ({"cache-control": "no-cache, max-age=600"}, 0),
        ({"cache-control": "max-age=60", "expires": "Mon, 02 Mar 2026 13:00:00 GMT"}, 60),
        ({"cache-control": "max-age=" + "9" * 5000}, 1e9),
        ({"expires": "Mon, 02 Mar 2026 13:00:00 GMT"}, 3600),
        ({"expires": "-1"}, 0),
    ],
)
def test_freshness(headers, seconds):
    assert freshness(headers, NOON).total_seconds() == seconds


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "3600"}, HOUR),
        ({"retry-after": "Mon, 02 Mar 2026 14:00:00 GMT"}, 2 * HOUR),
        ({"retry-after": "Mon Mar  2 10:00:00 2026", "date": "Mon, 02 Mar 2026 09:00:00 GMT"}, HOUR),
        ({"retry-after": "9" * 400}, 7 * DAY),
        ({"retry-after": "soon"}, 0 * HOUR),
        ({"retry-after": "-5"}, 0 * HOUR),
    ],
)
def test_retry_after(headers, wait):
    assert retry_after(headers, NOON) == wait


def test_a_wait_too_short_to_reach_a_whole_minute_is_kept():
    now = NOON + MINUTE / 2
    assert now + MINUTE <= IntervalPolicy(MINUTE, HOUR).next_poll(now, MINUTE) <= now + MINUTE * 1.1
