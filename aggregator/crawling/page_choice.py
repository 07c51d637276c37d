"""Which pages to fetch. Apart from the job, so that finding nothing to do imports nothing heavy."""

from datetime import datetime

from aggregator.grouping.linkage import BORDERLINE, THRESHOLDS
from aggregator.settings import PagesSettings
from aggregator.store.engine.database import Connection
from aggregator.store.links import page_queue
from aggregator.store.links.page_cache import requests_made
from aggregator.values import Strictness


def worth_visiting(db: Connection, settings: PagesSettings, now: datetime) -> list[int]:
    left = settings.daily_budget - requests_made(db, now)
    if settings.fetch == "never" or settings.depth == 0 or left <= 0:
        return []
    in_doubt = page_queue.items_in_doubt(db, BORDERLINE, THRESHOLDS[Strictness.BALANCED], now)
    others = page_queue.items_without_page(db, now, only_without_summary=settings.fetch == "needed")
    if settings.fetch == "needed":
        # One feed with no summaries would spend the day's budget before the close calls came.
        others = others[: max(left - settings.daily_budget // 4, 0)]
    return list(dict.fromkeys(in_doubt + others))
