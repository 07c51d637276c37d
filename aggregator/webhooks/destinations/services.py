"""The services on offer, and what each needs to be told."""

from dataclasses import dataclass
from importlib.util import find_spec

from aggregator.values.destinations import Kind


@dataclass(frozen=True, slots=True)
class Credential:
    name: str
    label: str
    is_secret: bool = True
    is_required: bool = True


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    credentials: tuple[Credential, ...]
    address: str = ""  # of a service that has only one
    has_tags: bool = True


_TOKEN = Credential("token", "API token")

SERVICES = {
    Kind.WALLABAG: Service(
        "Wallabag",
        (
            Credential("client_id", "Client ID", is_secret=False),
            Credential("client_secret", "Client secret"),
            Credential("username", "User name", is_secret=False),
            Credential("password", "Password"),
        ),
    ),
    Kind.READECK: Service("Readeck", (_TOKEN,)),
    Kind.LINKDING: Service("Linkding", (_TOKEN,)),
    Kind.INSTAPAPER: Service(
        "Instapaper",
        (
            Credential("username", "Email address or user name", is_secret=False),
            Credential("password", "Password, if you have one", is_required=False),
        ),
        address="https://www.instapaper.com",
        has_tags=False,
    ),
    Kind.APPRISE: Service("Apprise", (Credential("apprise_url", "Apprise URL"),), has_tags=False),
}


def has_apprise() -> bool:
    return find_spec("apprise") is not None
