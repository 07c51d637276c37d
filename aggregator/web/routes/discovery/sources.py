"""How a reader's feeds overlap, which are first with a story, and which add nothing."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.discovery.overlap import COVERED, ENOUGH_STORIES, Coverage, measure_coverage
from aggregator.store.discovery.coverage import first_reports
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import render

router = APIRouter()

_DAYS = 30
_PLOTTED = 16  # feeds; the table lists them all


@router.get("/sources")
def sources_page(
    request: Request,
    user: Reader,
    database: AppDatabase,
    order: Literal["own", "stories", "name"] = "own",
) -> Response:
    with database.read() as db:
        titles = {each.id: each.title for each in list_subscriptions(db, user.id)}
        reports = first_reports(db, user.id, timedelta(days=_DAYS))
    feeds = measure_coverage(report for report in reports if report[1] in titles)
    keys: dict[str, Callable[[int], Any]] = {
        "own": lambda key: (feeds[key].alone / feeds[key].stories, -feeds[key].stories),
        "stories": lambda key: -feeds[key].stories,
        "name": lambda key: titles[key].casefold(),
    }
    early = sorted((key for key in feeds if feeds[key].shared), key=lambda key: -feeds[key].first)
    return render(
        request,
        "discover/sources.html",
        titles=titles,
        feeds={key: feeds[key] for key in sorted(feeds, key=keys[order])},
        overlapping=_most_overlapping(feeds),
        early=early[:_PLOTTED],
        sharing=len(early),
        silent=[key for key in titles if key not in feeds],
        order=order,
        days=_DAYS,
        covered=COVERED,
        enough=ENOUGH_STORIES,
    )


def _most_overlapping(feeds: dict[int, Coverage]) -> list[int]:
    """The ends of the strongest overlaps, so that alike feeds stand together."""
    pairs = sorted(
        (-shared / (feed.stories + ENOUGH_STORIES), key, other)
        for key, feed in feeds.items()
        for other, shared in feed.shared.items()
    )
    return list(dict.fromkeys(key for _, *ends in pairs for key in ends))[:_PLOTTED]
