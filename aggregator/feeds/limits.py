"""How much one document may ask of the parser. docs/how-it-works/parsing.md states these."""

from aggregator.errors import FeedError

MAX_ITEMS = 10_000
MAX_XML_DEPTH = 256  # libxml2's own limit
MAX_OPEN_HTML_TAGS = 1_000
MAX_HTML_ATTRIBUTES = 1_000  # of one tag
MAX_HTML_DELIMITERS = 200_000
MAX_TITLE_LENGTH = 1_000
MAX_URL_LENGTH = 4_096
MAX_ENCLOSURES = 50
MAX_CHAPTERS = 500
MAX_CATEGORIES = 30
MAX_CATEGORY_LENGTH = 100
MAX_LIST_MEGABYTES = 20
MAX_LISTED_FEEDS = 20_000
MAX_FOLDER_DEPTH = 32


def check_item_count(count: int) -> None:
    if count > MAX_ITEMS:
        raise FeedError(f"The feed has more than {MAX_ITEMS:,} items.")
