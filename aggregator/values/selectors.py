"""How a reader wants a feed's pages cut."""

from typing import NamedTuple


class Selectors(NamedTuple):
    """CSS selectors. With nothing to keep, the article is found without help."""

    keep: str = ""
    drop: str = ""


NO_SELECTORS = Selectors()
