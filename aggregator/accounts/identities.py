"""Which user an identity from the OpenID Connect provider signs in as.

Never the one with the same name or mail address: many providers let people choose those.
"""

from datetime import datetime

from aggregator.accounts.management import add_account
from aggregator.errors import InputError
from aggregator.settings import OidcSettings
from aggregator.store.accounts.identities import Identity, holder_of, identity_of, set_identity
from aggregator.store.accounts.users import User, get_user, has_accounts, user_called
from aggregator.store.engine.database import Connection


def user_for(db: Connection, oidc: OidcSettings, identity: Identity, now: datetime) -> User:
    if user_id := holder_of(db, identity):
        return get_user(db, user_id)
    if not (oidc.create_users and has_accounts(db)) or user_called(db, identity.name):
        raise InputError(
            f"No user here is connected to {identity.name} at {oidc.name}. If you have an account, sign in "
            "with your password and connect it under Settings, Account. If not, ask the administrator."
        )
    user = add_account(db, identity.name, None, now)
    set_identity(db, user.id, identity)
    return user


def connected_identity(db: Connection, oidc: OidcSettings, user_id: int) -> Identity | None:
    """One from a provider that is no longer set up does not count."""
    identity = identity_of(db, user_id)
    return identity if identity and identity.issuer == oidc.issuer else None


def connect(db: Connection, user_id: int, identity: Identity) -> None:
    if holder_of(db, identity) not in (None, user_id):
        raise InputError(f"{identity.name} is already connected to another user here.")
    set_identity(db, user_id, identity)


def disconnect(db: Connection, user: User) -> None:
    if not user.has_password:
        raise InputError("Set a password first, or you could not sign in again.")
    set_identity(db, user.id, None)
