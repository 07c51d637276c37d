"""A 429 speaks for a whole server: all its feeds wait, and then go one at a time."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from math import ceil

from aggregator.fetch.messages import server_of
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.holds import Hold, load_holds, save_hold
from aggregator.store.feeds.polling import PollState, Wanted

_USUAL_GAP = timedelta(minutes=1)
_LONGEST_GAP = timedelta(minutes=15)
_LONGEST_HOLD = timedelta(days=1)
_PACED_FOR = timedelta(hours=6)
# A server that has been left alone for this many gaps is asked at the usual pace again.
_GAPS_OF_REST = 10


def feeds_let_through(db: Connection, feeds: Iterable[Wanted], now: datetime) -> list[Wanted]:
    """Those that may be asked for now. The others stay due, so the longest due goes next."""
    ready = [feed for feed in feeds if feed.retry_at is None or feed.retry_at <= now]
    if not ready or not (holds := _in_force(db, now)):
        return ready
    open_turns = {server for server, hold in holds.items() if hold.until <= now}
    passed = []
    for feed in ready:
        if (server := server_of(feed.url)) not in holds or server in open_turns:
            open_turns.discard(server)
            passed.append(feed)
    return passed


def hold_server(db: Connection, feed: PollState, asked: timedelta, now: datetime) -> datetime:
    """After a 429 that `asked` for a wait, or for none. Returns when the server may be asked again."""
    server = server_of(feed.url)
    before = _in_force(db, now).get(server)
    gap = timedelta(seconds=before.gap_seconds) if before else min(asked or _USUAL_GAP, _USUAL_GAP)
    # Only a request that kept to the gap shows it too short, and not one for a feed that always fails.
    if before and before.until <= now and not feed.failures:
        gap = min(gap + (asked or gap), _LONGEST_GAP)
    until = max(now + min(asked or gap, _LONGEST_HOLD), before.until if before else now)
    save_hold(db, Hold(server, now, until, ceil(gap.total_seconds()), until + _PACED_FOR))
    return until


def any_paced(db: Connection, urls: Iterable[str], now: datetime) -> bool:
    holds = _in_force(db, now)
    return bool(holds) and not holds.keys().isdisjoint(map(server_of, urls))


def use_turns(db: Connection, urls: Iterable[str], now: datetime) -> None:
    """These were asked for, so those of their servers that are paced get a gap."""
    if holds := _in_force(db, now):
        for hold in (holds[server] for server in holds.keys() & set(map(server_of, urls))):
            until = max(hold.until, now + timedelta(seconds=hold.gap_seconds))
            save_hold(db, hold._replace(asked_at=now, until=until))


def _in_force(db: Connection, now: datetime) -> dict[str, Hold]:
    return {
        server: hold
        for server, hold in load_holds(db, now).items()
        if now < hold.until + _GAPS_OF_REST * timedelta(seconds=hold.gap_seconds)
    }
