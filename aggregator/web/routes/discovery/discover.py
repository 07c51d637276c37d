"""Suggested feeds, and the profile that they are ranked against."""

from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.discovery.choices import follow_site, weight_key
from aggregator.discovery.visit_limits import SITES_A_DAY, new_sites_left, visits_possible
from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.store.discovery import interests, site_visits
from aggregator.store.discovery.interests import Kind
from aggregator.values.interests import MAX_KEY_LENGTH, Weights, read_weight
from aggregator.web.access.visitor import Reader
from aggregator.web.paths import Back, local_path
from aggregator.web.rendering import redirect, refuse, render
from aggregator.web.routes.feeds.transfer import Upload
from aggregator.web.wording import plural

if TYPE_CHECKING:
    from aggregator.discovery.apml import read_apml, write_apml
    from aggregator.discovery.reader_profile import reader_profile
    from aggregator.discovery.suggest import suggestions
else:  # these bring in NumPy and lxml
    read_apml = lazy("aggregator.discovery.apml:read_apml")
    reader_profile = lazy("aggregator.discovery.reader_profile:reader_profile")
    suggestions = lazy("aggregator.discovery.suggest:suggestions")
    write_apml = lazy("aggregator.discovery.apml:write_apml")

router = APIRouter()

Field = Annotated[str, Form()]

_PROFILE = "/discover/profile"
_LISTED = 20


@router.get("/discover")
def discover_page(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        queue, allowed = suggestions(db, user.id), site_visits.allows_visits(db, user.id)
        left = new_sites_left(db, settings, user.id, utc_now())
    waiting = [each for each in queue if not each.visit or each.visit.to_try or each.visit.will_be_repeated]
    return render(
        request,
        "discover/suggestions.html",
        feeds=[each for each in queue if each.visit and each.visit.feed_url][:_LISTED],
        waiting=waiting[:_LISTED],
        fruitless=[each for each in queue if each.visit and each.visit.problem and each not in waiting][
            :_LISTED
        ],
        allowed=allowed,
        possible=visits_possible(settings),
        done_for_today=not left,
        sites_a_day=SITES_A_DAY,
    )


@router.post("/discover/visits")
def choose_visits(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, allow: bool = False
) -> Response:
    with database.write() as db:
        site_visits.allow_visits(db, user.id, allow, utc_now())
        left = new_sites_left(db, settings, user.id, utc_now())
    if not allow or not visits_possible(settings):
        notice = "No site will be visited."
    else:
        notice = f"The best sites will be visited {'in the next few minutes' if left else 'tomorrow'}."
    return redirect(request, "/discover", notice)


@router.post("/discover/sites/{site}/subscribe")
def follow(request: Request, user: Reader, database: AppDatabase, site: str) -> Response:
    with database.write() as db:
        title = follow_site(db, user, site, utc_now())
    return redirect(request, "/discover", f"You now follow {title}.")


@router.post("/discover/sites/{site}/dismiss")
def dismiss(request: Request, user: Reader, database: AppDatabase, site: str, back: Field = "") -> Response:
    site = weight_key("sources", site)
    with database.write() as db:
        interests.set_weights(db, user.id, Weights(sources={site: -1}))
    undo = f"{_PROFILE}/sources/remove?{urlencode({'key': site})}"
    notice = f"{site} is hidden, and sites like it rank lower."
    return redirect(request, local_path(back, "/discover"), notice, undo=undo)


@router.get("/discover/profile")
def profile_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        profile = reader_profile(db, user.id)
    return render(request, "discover/profile.html", profile=profile, longest=MAX_KEY_LENGTH)


@router.post("/discover/profile/{kind}/set")
def set_weight(
    request: Request, user: Reader, database: AppDatabase, kind: Kind, key: Field = "", weight: Field = ""
) -> Response:
    try:
        key = weight_key(kind, key)
        with database.write() as db:
            interests.set_weights(db, user.id, Weights(**{kind: {key: read_weight(weight)}}))
    except InputError as error:
        return refuse(request, _PROFILE, str(error))
    return redirect(request, _PROFILE, f"“{key}” now weighs {read_weight(weight):g}.")


@router.post("/discover/profile/{kind}/remove")
def remove_weight(
    request: Request, user: Reader, database: AppDatabase, back: Back, kind: Kind, key: str = ""
) -> Response:
    key = weight_key(kind, key)
    with database.write() as db:
        interests.remove_weight(db, user.id, kind, key)
    return redirect(request, back, f"Your weight for “{key}” is removed.")


@router.post("/discover/profile/clear")
def clear_weights(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.write() as db:
        interests.clear_weights(db, user.id)
    return redirect(request, _PROFILE, "All your own weights are removed.")


@router.post("/discover/profile/import")
def profile_in(request: Request, user: Reader, database: AppDatabase, data: Upload) -> Response:
    try:
        weights = read_apml(data)
        with database.write() as db:
            interests.set_weights(db, user.id, weights)
    except InputError as error:
        return redirect(request, _PROFILE, str(error), failed=True)
    counts = f"{plural(len(weights.concepts), 'concept')} and {plural(len(weights.sources), 'source')}"
    return redirect(request, _PROFILE, f"Imported {counts}.")


@router.get("/discover/profile/export")
def profile_out(user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        profile = reader_profile(db, user.id)
    return Response(
        write_apml(profile.learned, profile.own, utc_now()),
        media_type="application/xml",
        headers={"Content-Disposition": 'attachment; filename="profile.apml"'},
    )
