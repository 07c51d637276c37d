"""How a page is read as a feed."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """CSS or XPath selectors. `items` searches the page, the others one item. An empty one is guessed."""

    items: str = ""
    title: str = ""
    link: str = ""
    content: str = ""
    date: str = ""
    author: str = ""
    picture: str = ""
    categories: str = ""
    key: str = ""  # what tells one item from another, where links do not
    date_format: str = ""  # no selector, but PHP's letters as FreshRSS keeps them: d/m/Y
