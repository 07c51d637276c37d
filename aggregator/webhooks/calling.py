"""Making one call, and heeding the answer as the Standard Webhooks specification advises."""

from datetime import datetime, timedelta
from http import HTTPStatus

from aggregator.errors import FetchError
from aggregator.fetch.messages import Reply
from aggregator.fetch.waits import retry_after
from aggregator.settings import Settings
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import webhooks
from aggregator.store.outputs.webhooks import Webhook, update_webhook
from aggregator.store.reading.stories import newest_entry_id
from aggregator.values.destinations import Kind
from aggregator.webhooks.destinations.handing_over import hand_over
from aggregator.webhooks.destinations.read_later import AnswerError, CredentialsError
from aggregator.webhooks.messages import ping_body, post

_SHORTEST_HOLD = timedelta(minutes=1)
_HOLD_AFTER_REFUSAL = timedelta(hours=1)  # a service may lock an account that keeps failing to sign in
_GONE = "The receiver says that it is gone (HTTP 410), so it is not called again until a test succeeds."


def make_call(
    database: Database,
    settings: Settings,
    owner: User,
    webhook: Webhook,
    message_id: str,
    body: str,
    now: datetime,
) -> str:
    """Returns why it failed; empty if it did not."""
    reply, problem, hold = None, "", _SHORTEST_HOLD
    try:
        if webhook.kind == Kind.WEBHOOK:
            reply = post(database, settings, owner, webhook, message_id, body, now)
            reply.require_success()
        else:
            hand_over(database, settings, owner, webhook, body)
    except AnswerError as error:
        reply, problem = error.reply, str(error)
    except CredentialsError as error:
        problem, hold = str(error), _HOLD_AFTER_REFUSAL
    except FetchError as error:
        problem = str(error)
    with database.write() as db:
        if problem:
            return _note_failure(db, webhook, reply, problem, hold, now)
        if webhook.gone:  # what arrived meanwhile is no longer new
            update_webhook(db, webhook.id, gone=False, seen_up_to=newest_entry_id(db, owner.id))
        update_webhook(db, webhook.id, delivered_at=now, failed_at=None, held_until=None, problem="")
    return ""


def send_ping(database: Database, settings: Settings, owner: User, webhook_id: int, now: datetime) -> str:
    with database.read() as db:
        webhook = webhooks.get_webhook(db, owner.id, webhook_id)
    return make_call(database, settings, owner, webhook, webhooks.new_message_id(), ping_body(now), now)


def earliest_call(webhook: Webhook, now: datetime) -> datetime:
    return max(now, webhook.held_until or now)


def _note_failure(
    db: Connection, webhook: Webhook, reply: Reply | None, problem: str, hold: timedelta, now: datetime
) -> str:
    if reply and reply.status == HTTPStatus.GONE and webhook.kind == Kind.WEBHOOK:
        problem = _GONE
        update_webhook(db, webhook.id, gone=True)
        webhooks.drop_calls(db, webhook.id)
    until = now + max(hold, retry_after(reply.headers if reply else {}, now))
    webhooks.hold_calls(db, webhook.id, until)
    update_webhook(db, webhook.id, failed_at=now, held_until=until, problem=problem)
    return problem
