"""Which items have no summary worth the name."""

from sqlalchemy import func, or_

from aggregator.store.tables.items import items
from aggregator.values.summaries import STAND_INS

_SHORTEST = 20  # less says too little to group by

LACKS_SUMMARY = or_(func.length(items.c.summary) < _SHORTEST, *map(items.c.summary.startswith, STAND_INS))
