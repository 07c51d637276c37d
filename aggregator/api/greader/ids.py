"""The protocol's names for items and streams."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from aggregator.api.sync import SyncAccount
from aggregator.store.feeds.subscriptions import Subscription
from aggregator.store.reading.sync import Label, Stream

READING_LIST = "user/-/state/com.google/reading-list"
READ = "user/-/state/com.google/read"
UNREAD = "user/-/state/com.google/unread"
KEPT_UNREAD = "user/-/state/com.google/kept-unread"
STARRED = "user/-/state/com.google/starred"
LABEL = "user/-/label/"
FEED = "feed/"

_ITEM = "tag:google.com,2005:reader/item/"
_HEX_ID = re.compile(rf"{re.escape(_ITEM)}([0-9a-f]{{1,16}})|([0-9a-f]{{16}})", re.IGNORECASE)
_DECIMAL_ID = re.compile(r"[0-9]{1,19}")
_OWN_ID = re.compile(r"^user/[0-9]+/")


def long_id(entry_id: int) -> str:
    return f"{_ITEM}{entry_id:016x}"


def entry_ids(sent: Iterable[str]) -> list[int]:
    """Long hex, padded hex or decimal. Anything else is passed over, so that the rest still syncs."""
    found = []
    for text in map(str.strip, sent):
        if match := _HEX_ID.fullmatch(text):
            found.append(int(match[1] or match[2], 16))
        elif _DECIMAL_ID.fullmatch(text):
            found.append(int(text))
    return found


def normalised(stream_id: str) -> str:
    """Apps may write their user's id in place of the dash."""
    return READING_LIST if stream_id in ("", "reading-list") else _OWN_ID.sub("user/-/", stream_id)


def label_name(stream_id: str) -> str:
    """Empty when it is not a label."""
    stream_id = normalised(stream_id)
    return stream_id.removeprefix(LABEL) if stream_id.startswith(LABEL) else ""


def feeds_of(stream_id: str, followed: Sequence[Subscription]) -> list[Subscription]:
    if stream_id.startswith(FEED):
        return [each for each in followed if stream_id.removeprefix(FEED) in (str(each.id), each.url)]
    name = label_name(stream_id)
    return [each for each in followed if each.folder == name]


def is_briefing(stream_id: str, account: SyncAccount) -> bool:
    name = label_name(stream_id)
    return bool(name) and name == account.briefing.label


def narrowed(stream: Stream, stream_id: str, account: SyncAccount, keep: bool = True) -> Stream:
    """What `stream` has in common with the named one, or with all but it. An unknown stream is empty."""
    stream_id = normalised(stream_id)
    nothing = replace(stream, subscription_ids=())
    if stream_id == READING_LIST:
        return stream if keep else nothing
    if stream_id == STARRED:
        return replace(stream, starred=keep) if stream.starred in (None, keep) else nothing
    if stream_id in (READ, UNREAD, KEPT_UNREAD):
        unread = keep != (stream_id == READ)
        return replace(stream, unread=unread) if stream.unread in (None, unread) else nothing
    if is_briefing(stream_id, account):
        rows = account.briefing.rows
        return replace(stream, entry_ids=list(rows)) if keep else replace(stream, excluded_ids=list(rows))
    followed = account.subscriptions()
    named = {each.id for each in feeds_of(stream_id, followed)}
    if (name := label_name(stream_id)) and (tag := account.find_tag(name)) and (tag == name or not named):
        return replace(stream, labels=(*stream.labels, Label(tag, named, keep)))
    within = (
        {each.id for each in followed} if stream.subscription_ids is None else set(stream.subscription_ids)
    )
    return replace(stream, subscription_ids=within & named if keep else within - named)
