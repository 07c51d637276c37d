"""Connecting read-later services and notifications, and saving a report to one."""

from dataclasses import asdict, fields
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, BeforeValidator, Field

from aggregator.api.dependencies import AppDatabase, AppSettings
from aggregator.clock import utc_now
from aggregator.errors import NotFoundError
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Database
from aggregator.store.outputs.destinations import get_destination, list_destinations
from aggregator.store.outputs.webhooks import Webhook, drop_calls
from aggregator.store.reading.rules import list_rules
from aggregator.values.destinations import Choices, Kind
from aggregator.web.access.visitor import Reader
from aggregator.web.forms.edits import Was, edited
from aggregator.web.paths import Back, wants_json
from aggregator.web.rendering import redirect, render
from aggregator.webhooks.destinations import connecting
from aggregator.webhooks.destinations.links import discard_links, waiting_titles
from aggregator.webhooks.destinations.saving import save_now
from aggregator.webhooks.destinations.services import SERVICES, has_apprise

PAGE = "/settings/sending"
_TITLES_SHOWN = 5

router = APIRouter()


class DestinationForm(BaseModel):
    address: str = Field("", max_length=2000)
    client_id: str = ""
    client_secret: str = ""
    username: str = ""
    password: str = ""
    token: str = ""
    apprise_url: str = ""
    name: str = Field("", max_length=40)
    tags: str = Field("", max_length=200)
    on_star: bool = False
    followed_topics: bool = False
    sources: Annotated[int, BeforeValidator(lambda given: given or 0)] = 0
    quiet_from: str = ""
    quiet_until: str = ""


@router.get(PAGE)
def show(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        connected = [
            (each, waiting_titles(db, each, _TITLES_SHOWN)) for each in list_destinations(db, user.id)
        ]
        ruled = [rule.destination_id for rule in list_rules(db, user.id) if not rule.problem]
    return render(
        request,
        "sending/list.html",
        connected=connected,
        ruled=ruled,
        services=SERVICES,
        has_apprise=has_apprise(),
    )


@router.get(PAGE + "/new/{kind}")
def new_form(request: Request, user: Reader, kind: Kind) -> Response:
    return _editor(request, _on_offer(kind), 0, {"address": "", **asdict(Choices())})


@router.post(PAGE + "/new/{kind}")
def connect(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    kind: Kind,
    form: Annotated[DestinationForm, Form()],
) -> Response:
    given = form.model_dump()
    added = connecting.connect(database, user.id, _on_offer(kind), form.address, given, _choices(given))
    return _tested(request, database, settings, user, added)


@router.get(PAGE + "/{destination_id:int}")
def edit_form(request: Request, user: Reader, database: AppDatabase, destination_id: int) -> Response:
    destination = _own(database, user, destination_id)
    return _editor(request, Kind(destination.kind), destination.id, _shown(destination))


@router.post(PAGE + "/{destination_id:int}")
def change(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    destination_id: int,
    form: Annotated[DestinationForm, Form()],
    was: Was,
) -> Response:
    old = _own(database, user, destination_id)
    given = _shown(old) | edited(form.model_dump(), was)
    if connecting.change(database, old, given["address"], given, _choices(given), utc_now()):
        return _tested(request, database, settings, user, old.id)
    return redirect(request, PAGE, "Saved.")


@router.post(PAGE + "/{destination_id:int}/test")
def test(
    request: Request, user: Reader, database: AppDatabase, settings: AppSettings, destination_id: int
) -> Response:
    return _tested(request, database, settings, user, destination_id)


@router.post(PAGE + "/{destination_id:int}/discard")
def discard(request: Request, user: Reader, database: AppDatabase, destination_id: int) -> Response:
    with database.write() as db:
        destination = get_destination(db, user.id, destination_id)
        if Kind(destination.kind).saves:
            discard_links(db, destination)
        else:
            drop_calls(db, destination.id)
    return redirect(request, PAGE, "What was waiting is discarded.")


@router.post(PAGE + "/{destination_id:int}/delete")
def disconnect(request: Request, user: Reader, database: AppDatabase, destination_id: int) -> Response:
    with database.write() as db:
        destination = get_destination(db, user.id, destination_id)
        connecting.disconnect(db, destination)
    return redirect(request, PAGE, f"{destination.choices.name} is disconnected.")


@router.post("/stories/{entry_id}/save")
def save(
    request: Request,
    user: Reader,
    database: AppDatabase,
    settings: AppSettings,
    entry_id: int,
    back: Back,
    to: int | None = None,
) -> Response:
    outcome = save_now(database, settings, user, entry_id, to, utc_now())
    if wants_json(request):
        return JSONResponse(outcome._asdict())
    return redirect(request, back, outcome.notice, failed=outcome.failed)


def _on_offer(kind: Kind) -> Kind:
    if kind not in SERVICES:
        raise NotFoundError("There is no such service.")
    return kind


def _own(database: Database, user: User, destination_id: int) -> Webhook:
    with database.read() as db:
        return get_destination(db, user.id, destination_id)


def _shown(destination: Webhook) -> dict[str, Any]:
    credentials = connecting.shown_credentials(destination)
    return {"address": destination.url, **credentials, **asdict(destination.choices)}


def _choices(given: dict[str, Any]) -> Choices:
    return Choices(**{each.name: given[each.name] for each in fields(Choices)})


def _editor(request: Request, kind: Kind, destination_id: int, shown: dict[str, Any]) -> Response:
    return render(
        request, "sending/edit.html", kind=kind, service=SERVICES[kind], id=destination_id, shown=shown
    )


def _tested(
    request: Request, database: Database, settings: Settings, user: User, destination_id: int
) -> Response:
    destination = _own(database, user, destination_id)
    name = destination.choices.name
    if problem := connecting.try_out(database, settings, user, destination.id, utc_now()):
        return redirect(request, PAGE, f"The test of {name} failed. {problem}", failed=True)
    done = "accepted the sign-in" if Kind(destination.kind).saves else "accepted a test notice"
    return redirect(request, PAGE, f"{name} {done}.")
