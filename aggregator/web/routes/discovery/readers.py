"""Feeds that other readers follow, and what this reader lets them see."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.discovery.readers.admission import is_ordinary
from aggregator.discovery.readers.pool import contribute, mark_private
from aggregator.discovery.visit_limits import visits_possible
from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.store.discovery.contributors import has_consented, own_follows
from aggregator.store.discovery.site_visits import allows_visits
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, render

if TYPE_CHECKING:
    from aggregator.discovery.readers.suggest import follow_shared, from_other_readers
else:  # these bring in NumPy and lxml
    follow_shared = lazy("aggregator.discovery.readers.suggest:follow_shared")
    from_other_readers = lazy("aggregator.discovery.readers.suggest:from_other_readers")

_READERS = "/discover/readers"
_OWN_FEEDS = f"{_READERS}/feeds"

router = APIRouter()


@router.get(_READERS)
def readers_page(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        feeds, consented = from_other_readers(db, settings, user.id), has_consented(db, user.id)
        offer_visits = visits_possible(settings) and not allows_visits(db, user.id)
    return render(
        request,
        "discover/readers.html",
        feeds=feeds,
        consented=consented,
        offer_visits=offer_visits,
        turned_on=settings.discovery.other_readers,
    )


@router.get(_OWN_FEEDS)
def own_feeds_page(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        follows, consented = own_follows(db, user.id), has_consented(db, user.id)
        feeds = list_subscriptions(db, user.id)
    return render(
        request,
        "discover/contributing.html",
        feeds=feeds,
        private={each.id for each in follows if each.private},
        ordinary={each.id for each in follows if is_ordinary(each) and not each.paused},
        consented=consented,
        turned_on=settings.discovery.other_readers,
    )


@router.post(f"{_READERS}/consent")
def choose(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, give: bool = False
) -> Response:
    with database.write() as db:
        contribute(db, settings, user.id, give)
        consented = has_consented(db, user.id)
    notice = "You now contribute." if consented else "Nothing of yours counts in anyone’s suggestions."
    return redirect(request, _READERS, notice)


@router.post(_OWN_FEEDS)
def mark(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    feed: Annotated[list[int] | None, Form()] = None,
    private: Annotated[bool, Form()] = True,
) -> Response:
    if not feed:
        return redirect(request, _OWN_FEEDS, "Tick at least one feed.", failed=True)
    with database.write() as db:
        mark_private(db, settings, user.id, feed, private)
    return redirect(request, _OWN_FEEDS, "Marked as private." if private else "No longer marked as private.")


@router.post(f"{_READERS}/subscribe")
def follow(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, url: str = ""
) -> Response:
    try:
        with database.write() as db:
            title = follow_shared(db, settings, user.id, url, utc_now())
    except InputError as error:
        return redirect(request, _READERS, str(error), failed=True)
    return redirect(request, _READERS, f"You now follow {title}.")
