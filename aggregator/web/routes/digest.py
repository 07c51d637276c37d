"""The digest's settings, and the pages that its mails link to."""

from dataclasses import asdict, replace
from datetime import time
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.digest import choices
from aggregator.digest.addresses import can_send
from aggregator.digest.rendering import Letter, digest_html
from aggregator.digest.selection import select_edition
from aggregator.digest.signed_urls import Links, Purpose
from aggregator.digest.smtp import MailError
from aggregator.errors import InputError
from aggregator.store.feeds.subscriptions import by_folder, list_subscriptions
from aggregator.store.outputs.digests import Plan, get_digest, get_outgoing
from aggregator.web.access.visitor import Reader
from aggregator.web.forms.edits import Was, edited
from aggregator.web.rendering import redirect, render
from aggregator.web.time_zones import check_time_zone, time_zones

PAGE = "/settings/digest"
MIN_LENGTH, MAX_LENGTH = 5, 100
# A mail's styles are inline. It has no script, and loads nothing.
_PREVIEW_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'"

router = APIRouter()


class PlanForm(BaseModel):
    enabled: bool = False
    address: str = ""
    at: time
    time_zone: str
    days: list[Annotated[int, Field(ge=0, le=6)]] = []
    folders: list[int] = []
    length: int = Field(ge=MIN_LENGTH, le=MAX_LENGTH)
    mark_read: bool = False
    then_test: bool = False

    def plan(self) -> Plan:
        return Plan(
            enabled=self.enabled,
            address=self.address.strip(),
            minute=self.at.hour * 60 + self.at.minute,
            time_zone=check_time_zone(self.time_zone),
            days=sorted(set(self.days)),
            folder_ids=sorted(set(self.folders)),
            length=self.length,
            mark_read=self.mark_read,
        )


async def _links(request: Request, settings: AppSettings) -> Links:
    return Links(settings.server, request.app.state.signer)


AppLinks = Annotated[Links, Depends(_links)]


@router.get(PAGE)
def show(request: Request, user: Reader, database: AppDatabase, settings: AppSettings) -> Response:
    with database.read() as db:
        digest, waiting = get_digest(db, user), get_outgoing(db, user.id)
        folders = by_folder(list_subscriptions(db, user.id))
    return render(
        request,
        "settings/digest.html",
        digest=digest,
        waiting=waiting,
        folders=folders,
        time_zones=time_zones(),
        lengths=(MIN_LENGTH, MAX_LENGTH),
        can_send=can_send(settings.smtp),
        has_public_url=bool(settings.server.public_url),
    )


@router.post(PAGE)
def save(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    links: AppLinks,
    form: Annotated[PlanForm, Form()],
    was: Was,
) -> Response:
    with database.write() as db:
        old = get_digest(db, user)
        plan = replace(old.plan, **edited(asdict(form.plan()), was))
        new = choices.change_plan(db, user, plan, utc_now())
    is_news = (new.plan.address, new.plan.enabled) != (old.plan.address, old.plan.enabled)
    if form.then_test or (is_news and new.plan.enabled and not new.is_confirmed):
        return test(request, user, database, settings, links)
    return redirect(request, PAGE, "Saved.")


@router.post(f"{PAGE}/test")
def test(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, links: AppLinks
) -> Response:
    try:
        digest = choices.send_test(database, settings, links, user, utc_now())
    except (MailError, InputError) as error:
        return redirect(request, PAGE, f"Your choices are saved, but no mail was sent. {error}", failed=True)
    what = "A test" if digest.is_confirmed else "A link to confirm the address"
    return redirect(request, PAGE, f"{what} is on its way to {digest.plan.address}.")


@router.get(f"{PAGE}/preview")
def preview(user: Reader, database: AppDatabase, links: AppLinks) -> Response:
    now = utc_now()
    with database.read() as db:
        digest = get_digest(db, user)
        edition = select_edition(db, digest, now)
    html = digest_html(Letter(digest, digest.plan.address, links, now), edition)
    return HTMLResponse(html, headers={"content-security-policy": _PREVIEW_POLICY})


@router.get("/digest/{purpose}/{token}")
def ask(request: Request, links: AppLinks, purpose: Purpose, token: str) -> Response:
    """Changes nothing: virus scanners open every link in a mail."""
    links.user_id_in(purpose, token)
    return render(request, "digest_link.html", purpose=purpose, done=False)


@router.post("/digest/{purpose}/{token}")
def act(request: Request, database: AppDatabase, links: AppLinks, purpose: Purpose, token: str) -> Response:
    """Mail programs post here with no cookie, and may not be redirected (RFC 8058)."""
    with database.write() as db:
        if purpose == "confirm":
            choices.confirm(db, links, token, utc_now())
        else:
            choices.unsubscribe(db, links, token)
    return render(request, "digest_link.html", purpose=purpose, done=True)
