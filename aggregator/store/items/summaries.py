"""Telling a summary from what link-sharing sites put in its place."""

from sqlalchemy import func, or_

from aggregator.store.tables.items import items

_SHORTEST = 20  # less says too little to group by
_STAND_INS = ("Article URL:", "Comments URL:", "submitted by /u/")

LACKS_SUMMARY = or_(func.length(items.c.summary) < _SHORTEST, *map(items.c.summary.startswith, _STAND_INS))


def is_stand_in(summary: str) -> bool:
    return summary == "Comments" or summary.startswith(_STAND_INS)
