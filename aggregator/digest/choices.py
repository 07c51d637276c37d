"""Changing, testing, confirming and leaving a digest.

Only an administrator is trusted to name an address. Anyone else's gets nothing but a request to
confirm, and those are rationed, so that an account cannot be used to mail strangers.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from aggregator.digest.addresses import clean_address, sender_of
from aggregator.digest.rendering import Letter, confirmation_message, digest_message
from aggregator.digest.schedule import next_due
from aggregator.digest.selection import select_edition
from aggregator.digest.signed_urls import Links, Purpose
from aggregator.digest.smtp import PERSON_WAITING, MailError, send_mail
from aggregator.errors import InputError, NotFoundError
from aggregator.settings import Settings
from aggregator.store.accounts.users import User, get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs.digests import (
    Digest,
    Plan,
    drop_outgoing,
    get_digest,
    get_outgoing,
    save_digest,
)

REQUESTS_A_DAY = 5


def change_plan(db: Connection, user: User, plan: Plan, now: datetime) -> Digest:
    if plan.enabled or plan.address.strip():
        plan = replace(plan, address=clean_address(plan.address))
    if not plan.days:
        raise InputError("Choose at least one day of the week.")
    old = get_digest(db, user)
    new = replace(old, plan=plan)
    if plan.address != old.plan.address or (old.plan.enabled and not plan.enabled):
        drop_outgoing(db, user.id)
        new = replace(new, problem="")
    if plan.folder_ids != old.plan.folder_ids:
        drop_outgoing(db, user.id)
    if user.is_admin:
        new = replace(new, confirmed_address=plan.address)
    if _timing(new) != _timing(old):
        new = replace(new, due_at=next_due(new, now))
    save_digest(db, new)
    return new


def follow_time_zone(db: Connection, user: User, zone: str, now: datetime) -> None:
    """For when `user` moves to `zone`. A digest that was given a zone of its own keeps it."""
    digest = get_digest(db, user)
    if digest.plan.time_zone == user.preferences.time_zone != zone:
        digest = replace(digest, plan=replace(digest.plan, time_zone=zone))
        save_digest(db, replace(digest, due_at=next_due(digest, now)))


def send_test(database: Database, settings: Settings, links: Links, user: User, now: datetime) -> Digest:
    """Mail the next digest without counting it as sent; to an unconfirmed address, only the request."""
    sender = sender_of(settings.smtp)
    with database.write() as db:
        digest = get_digest(db, user)
        if not digest.plan.address:
            raise InputError("Give an address first.")
        if not user.is_admin:
            save_digest(db, _rationed(digest, now))
    letter = Letter(digest, digest.plan.address, links, now, is_test=True)
    if digest.is_confirmed:
        with database.read() as db:
            edition = select_edition(db, digest, now)
        message, _ = digest_message(sender, letter, edition)
    else:
        message = confirmation_message(sender, letter)
    try:
        send_mail(settings.smtp, letter.recipient, message, PERSON_WAITING)
    except MailError:
        with database.write() as db:
            digest = get_digest(db, user)
            save_digest(db, replace(digest, requests=[at for at in digest.requests if at != now.timestamp()]))
        raise
    return digest


def confirm(db: Connection, links: Links, token: str, now: datetime) -> None:
    digest = _digest_named(db, links, "confirm", token)
    if not _is_for(digest.plan.address, digest, links, "confirm", token):
        raise NotFoundError("The digest has since been given another address.")
    if not digest.is_confirmed:
        digest = replace(digest, confirmed_address=digest.plan.address)
        save_digest(db, replace(digest, due_at=next_due(digest, now)))


def unsubscribe(db: Connection, links: Links, token: str) -> None:
    """The address must be confirmed anew before anything more is sent to it."""
    digest = _digest_named(db, links, "unsubscribe", token)
    waiting = get_outgoing(db, digest.user_id)
    if waiting and _is_for(waiting.recipient, digest, links, "unsubscribe", token):
        drop_outgoing(db, digest.user_id)
    if _is_for(digest.confirmed_address, digest, links, "unsubscribe", token):
        digest = replace(digest, confirmed_address="")
    if _is_for(digest.plan.address, digest, links, "unsubscribe", token):
        digest = replace(digest, plan=replace(digest.plan, enabled=False), due_at=None)
    save_digest(db, digest)


def _digest_named(db: Connection, links: Links, purpose: Purpose, token: str) -> Digest:
    return get_digest(db, get_user(db, links.user_id_in(purpose, token)))


def _is_for(address: str, digest: Digest, links: Links, purpose: Purpose, token: str) -> bool:
    return links.token(purpose, digest.user_id, address) == token


def _timing(digest: Digest) -> tuple[object, ...]:
    plan = digest.plan
    return plan.enabled, digest.is_confirmed, plan.minute, plan.time_zone, plan.days


def _rationed(digest: Digest, now: datetime) -> Digest:
    recent = [at for at in digest.requests if at > (now - timedelta(days=1)).timestamp()]
    if len(recent) >= REQUESTS_A_DAY:
        raise InputError(f"You can send {REQUESTS_A_DAY} tests and confirmations a day. Try again tomorrow.")
    return replace(digest, requests=[*recent, now.timestamp()])
