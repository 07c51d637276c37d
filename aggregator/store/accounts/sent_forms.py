"""Forms that are being carried out, and the answers to those that have been."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from aggregator.store.tables.forms import sent_forms

# Long enough for the slowest form to finish, and for a browser to send again what it had no answer to.
_KEPT_FOR = timedelta(minutes=5)
# A page stays in its tab, where each reload sends its form again.
_PAGES_KEPT_FOR, _PAGES_KEPT = timedelta(days=7), 20

_IS_OWN_REDIRECT = (sent_forms.c.user_id == bindparam("user")) & ~sent_forms.c.is_page
_OWN_REDIRECTS = select(sent_forms.c.digest).where(_IS_OWN_REDIRECT)


class SentForm(NamedTuple):
    answer: bytes | None  # None while it is being carried out
    is_page: bool


def find_form(db: Connection, digest: str, now: datetime) -> SentForm | None:
    statement = select(*sent_forms.c[SentForm._fields]).filter_by(digest=digest).where(_is_recent(now))
    row = db.execute(statement).first()
    return SentForm._make(row) if row else None


def add_form(db: Connection, digest: str, now: datetime) -> None:
    db.execute(delete(sent_forms).where(~_is_recent(now)))
    db.execute(insert(sent_forms).values(digest=digest, changed_at=now, is_page=False))


def answer_form(db: Connection, digest: str, user_id: int, form: SentForm, now: datetime) -> None:
    own = sent_forms.c.user_id == user_id
    db.execute(
        update(sent_forms).filter_by(digest=digest).values(user_id=user_id, changed_at=now, **form._asdict())
    )
    latest = select(sent_forms.c.digest).where(own).order_by(sent_forms.c.changed_at.desc())
    db.execute(delete(sent_forms).where(own, sent_forms.c.digest.not_in(latest.limit(_PAGES_KEPT))))


def forget_form(db: Connection, digest: str) -> None:
    db.execute(delete(sent_forms).filter_by(digest=digest))


def has_redirects(db: Connection, user_id: int) -> bool:
    return db.scalar(_OWN_REDIRECTS, {"user": user_id}) is not None


def forget_redirects(db: Connection, user_id: int) -> None:
    db.execute(delete(sent_forms).where(_IS_OWN_REDIRECT), {"user": user_id})


def _is_recent(now: datetime) -> ColumnElement[bool]:
    """Either side of now, since the clock may have been wrong."""
    at = sent_forms.c.changed_at
    is_recent_page = sent_forms.c.is_page & at.between(now - _PAGES_KEPT_FOR, now + _PAGES_KEPT_FOR)
    return is_recent_page | at.between(now - _KEPT_FOR, now + _KEPT_FOR)
