"""ETag and Last-Modified, and how far to trust them. One that never changes would freeze its feed."""

from datetime import UTC, datetime, timedelta

from aggregator.feeds.document import ParsedFeed
from aggregator.fetch.messages import Reply
from aggregator.fetch.waits import http_date
from aggregator.store.feeds.polling import FeedChanges, PollState

_CHECK_EVERY = timedelta(days=1)
_BEFORE_ANY_FEED = datetime(1997, 1, 1, tzinfo=UTC)
_CLOCKS_DIFFER_BY = timedelta(days=1)
_TIME_TO_PUBLISH = timedelta(hours=2)
_MAX_LENGTH = 1000


def validators_to_send(feed: PollState, now: datetime) -> tuple[str, str]:
    """The ETag and Last-Modified. Either is empty if it lies, and both when it is time for a check."""
    if _needs_check(feed, now):
        return "", ""
    date = http_date(feed.last_modified)
    is_absurd = date is not None and not _BEFORE_ANY_FEED < date < now + _CLOCKS_DIFFER_BY
    return (
        "" if feed.etag_lies else feed.etag,
        "" if feed.last_modified_lies or is_absurd else feed.last_modified,
    )


def validators_after(feed: PollState, reply: Reply, news: ParsedFeed | None, now: datetime) -> FeedChanges:
    """What to remember of a successful poll. `news` is its document, if that had new items."""
    if not reply.ok:
        return {"read_whole_at": feed.read_whole_at or now}
    etag, last_modified = _usable(reply, "etag"), _usable(reply, "last-modified")
    changes: FeedChanges = {"etag": etag, "last_modified": last_modified, "read_whole_at": now}
    if news:
        were_withheld = _needs_check(feed, now) and _came_while_unchanged(feed, news)
        if etag and (were_withheld or etag == feed.etag):
            changes["etag_lies"] = True
        if last_modified and (were_withheld or last_modified == feed.last_modified):
            changes["last_modified_lies"] = True
    return changes


def _needs_check(feed: PollState, now: datetime) -> bool:
    return feed.read_whole_at is not None and abs(now - feed.read_whole_at) >= _CHECK_EVERY


def _came_while_unchanged(feed: PollState, news: ParsedFeed) -> bool:
    """Whether an item is dated well within the time for which the server kept answering 304."""
    if not (feed.read_whole_at and feed.succeeded_at):
        return False
    first, last = feed.read_whole_at + _TIME_TO_PUBLISH, feed.succeeded_at - _TIME_TO_PUBLISH
    return any(item.published and first < item.published < last for item in news.items)


def _usable(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if len(value) <= _MAX_LENGTH and value.isprintable() else ""
