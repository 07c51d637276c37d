"""Following feeds: by an address, or from the starter packs."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase, AppSettings, SiteUrl
from aggregator.clock import utc_now
from aggregator.errors import FeedError, FetchError, InputError
from aggregator.fetch.messages import Access
from aggregator.library.following import subscribe
from aggregator.library.subscribe import Choice, add_feed
from aggregator.web.access.visitor import Reader
from aggregator.web.feed_forms import NewFeedForm
from aggregator.web.reading.landing import landing_path
from aggregator.web.rendering import redirect, render
from aggregator.web.starter_packs import STARTER_PACKS
from aggregator.web.templating import templates
from aggregator.web.wording import plural

router = APIRouter()

# Global, since the unread page also shows them to a user with no feeds.
templates.globals["starter_packs"] = STARTER_PACKS


@router.get("/feeds/add")
def add_page(request: Request, user: Reader, site_url: SiteUrl, url: str = "") -> Response:
    """Any site can link here, so `url` only fills the form in."""
    return render(
        request, "feeds/add.html", form=NewFeedForm(url=url), site_url=site_url, choices=(), error=""
    )


@router.post("/feeds/add")
def add(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    site_url: SiteUrl,
    form: Annotated[NewFeedForm, Form()],
) -> Response:
    try:
        access = form.access(Access(), user.is_admin)
        found = add_feed(
            database, settings, user, form.url, utc_now(), folder=form.folder, access=access, pick=form.pick
        )
    except (InputError, FetchError, FeedError) as error:
        return render(
            request,
            "feeds/add.html",
            400,
            form=form,
            site_url=site_url,
            choices=(),
            error=str(error),
            has_no_feed=isinstance(error, FeedError),
        )
    if isinstance(found, Choice):
        return render(request, "feeds/add.html", form=form, site_url=site_url, choices=found.feeds, error="")
    notice = f"You {'already' if found.already else 'now'} follow {found.title}."
    if found.postponed:
        notice += " Its server asks for fewer requests, so it will be fetched later."
    return redirect(request, f"/feeds/{found.subscription_id}", notice)


@router.get("/welcome")
def welcome_page(request: Request, user: Reader) -> Response:
    return render(request, "welcome/page.html")


@router.post("/welcome")
def follow_packs(
    request: Request, user: Reader, database: AppDatabase, pack: Annotated[list[str] | None, Form()] = None
) -> Response:
    chosen = [name for name in STARTER_PACKS if name in (pack or ())]
    if not chosen:
        return redirect(request, "/welcome", "Tick at least one pack first.", failed=True)
    with database.write() as db:
        added = sum(
            subscribe(db, user.id, url, utc_now(), title=title, folder=name).is_new
            for name in chosen
            for title, url in STARTER_PACKS[name].items()
        )
        landing = landing_path(db, user.id)
    if not added:
        return redirect(request, "/", "You already follow those feeds.")
    return redirect(
        request, landing, f"Following {plural(added, 'new feed')}. Their stories will be here shortly."
    )
