"""The installation's secret. It lives in the database, so backups and other machines share it."""

import secrets

from sqlalchemy import insert, select

from aggregator.signing import Signer
from aggregator.store.engine.database import Database
from aggregator.store.tables.users import signing_keys


def load_signer(database: Database) -> Signer:
    """Makes the secret on first use. Call it outside any write transaction."""
    stored = select(signing_keys.c.secret)
    with database.read() as db:
        secret = db.scalar(stored)
    if secret is None:
        with database.write() as db:
            secret = db.scalar(stored)
            if secret is None:
                secret = secrets.token_hex(32)
                db.execute(insert(signing_keys).values(secret=secret))
    return Signer(secret)
