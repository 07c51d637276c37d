"""How a route is declared to the test that walks them all. Declarations are in `routes/`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto


class Access(Enum):
    PUBLIC = auto()  # anyone, and it shows nobody's data
    READER = auto()  # a signed-in user
    ADMIN = auto()
    TOKEN = auto()  # an app password or a secret in the address, never a session


@dataclass
class World:
    """One user and what is theirs. Every name and text in it holds `secret`."""

    site: object
    database: object
    make: object
    secret: str
    user: object
    subscription_id: int
    feed_id: int
    folder_id: int
    entry_id: int
    other_entry_id: int
    story_id: int
    other_story_id: int


@dataclass(frozen=True)
class Route:
    """`values(world)` gives the path's parameters; the rest are sent as query and form, or as JSON.

    A path parameter that it leaves out is taken from the world's attribute of that name. Bytes are
    sent as an uploaded file.
    """

    line: str
    access: Access = Access.READER
    values: Callable[[World], dict] = field(default=lambda world: {})
    as_json: bool = False
