"""Connecting a service, changing it and leaving it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from urllib.parse import urlsplit

from aggregator.errors import InputError
from aggregator.feeds.urls import absolute_url
from aggregator.fetch.messages import is_same_server
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import destinations
from aggregator.store.outputs.webhooks import Webhook, update_webhook
from aggregator.values.destinations import Choices, Kind
from aggregator.webhooks.calling import send_ping
from aggregator.webhooks.destinations.apprise_calls import service_at
from aggregator.webhooks.destinations.quiet_hours import check_quiet_hours
from aggregator.webhooks.destinations.services import SERVICES

MAX_DESTINATIONS = 10
MAX_SOURCES = 100
_LONGEST_CREDENTIAL = 2000


def connect(
    database: Database, user_id: int, kind: Kind, address: str, given: Mapping[str, str], choices: Choices
) -> int:
    credentials = _credentials(kind, given, {})
    url = _where(kind, address, credentials)
    choices = _checked(kind, url, choices)
    with database.write() as db:
        if len(destinations.list_destinations(db, user_id)) >= MAX_DESTINATIONS:
            raise InputError(f"You can connect up to {MAX_DESTINATIONS} services. Disconnect one first.")
        return destinations.create_destination(db, user_id, kind, url, json.dumps(credentials), choices)


def change(
    database: Database,
    old: Webhook,
    address: str,
    given: Mapping[str, str],
    choices: Choices,
    now: datetime,
) -> bool:
    """A secret that is left empty stays. Returns whether the address or a credential has changed."""
    kind, stored = Kind(old.kind), json.loads(old.secret)
    url = _where(kind, address, stored) if kind.saves else old.url
    # Or whoever had the user's browser for a minute could have the secrets sent to themselves.
    is_moved = kind.saves and not is_same_server(old.url, url)
    credentials = _credentials(kind, given, {} if is_moved else stored)
    if not kind.saves and credentials != stored:
        url = _where(kind, address, credentials)
    options = asdict(_checked(kind, url, choices))
    with database.write() as db:
        update_webhook(db, old.id, url=url, secret=json.dumps(credentials), options=options)
        destinations.release_calls(db, old.id, now)
    return (url, credentials) != (old.url, stored)


def try_out(database: Database, settings: Settings, owner: User, destination_id: int, now: datetime) -> str:
    """Returns why it failed. If it did not, what was waiting goes at once."""
    if not (problem := send_ping(database, settings, owner, destination_id, now)):
        with database.write() as db:
            destinations.release_calls(db, destination_id, now)
    return problem


def disconnect(db: Connection, destination: Webhook) -> None:
    problem = f"{destination.choices.name} is disconnected. Choose where else to send."
    destinations.delete_destination(db, destination.id, problem)


def shown_credentials(destination: Webhook) -> dict[str, str]:
    stored = json.loads(destination.secret)
    wanted = SERVICES[Kind(destination.kind)].credentials
    return {each.name: stored[each.name] for each in wanted if not each.is_secret}


def _credentials(kind: Kind, given: Mapping[str, str], stored: Mapping[str, str]) -> dict[str, str]:
    found = {}
    for each in SERVICES[kind].credentials:
        typed = given.get(each.name, "")
        value = (typed if each.name == "password" else typed.strip()) or stored.get(each.name, "")
        if each.is_required and not value:
            raise InputError(f"Fill in “{each.label}”.")
        if len(value) > _LONGEST_CREDENTIAL or not value.isprintable():
            raise InputError(f"“{each.label}” must be one line of up to {_LONGEST_CREDENTIAL} characters.")
        found[each.name] = value
    return found


def _where(kind: Kind, address: str, credentials: Mapping[str, str]) -> str:
    """An Apprise URL is itself a secret, so the name of its service stands in for it."""
    if kind is Kind.APPRISE:
        return service_at(credentials["apprise_url"])
    url = SERVICES[kind].address or absolute_url(address.strip())
    if not url or (parts := urlsplit(url)).query or parts.fragment or "@" in parts.netloc:
        raise InputError(
            f"Give the address of your {SERVICES[kind].name}, such as https://{kind}.example.org."
        )
    return url.rstrip("/").removesuffix("/api/bookmarks").removesuffix("/api")


def _checked(kind: Kind, url: str, choices: Choices) -> Choices:
    if choices.sources and not 2 <= choices.sources <= MAX_SOURCES:
        raise InputError(f"The number of sources must be from 2 to {MAX_SOURCES}, or left empty.")
    check_quiet_hours(choices)
    return replace(choices, name=choices.name.strip() or (SERVICES[kind].name if kind.saves else url))
