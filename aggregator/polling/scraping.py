"""Reading a page as a feed. Only a child process does it: a selector can cost any amount of time."""

from aggregator.errors import FeedError, InputError
from aggregator.feeds.document import ParsedFeed
from aggregator.feeds.parsing import clean_feed
from aggregator.feeds.scraping.items import read_list, without_code
from aggregator.pages.markup import parse_page
from aggregator.values.recipes import Recipe


def scrape(body: bytes, url: str, content_type: str, recipe: Recipe) -> ParsedFeed:
    try:
        page = without_code(parse_page(body, content_type))
    except InputError as error:
        raise FeedError(str(error)) from error
    return clean_feed(read_list(page, url, recipe), url)
