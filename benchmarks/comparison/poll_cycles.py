"""Polls every feed again and again in this one process, and prints its megabytes after each time.

Usage: python poll_cycles.py DATA_FOLDER URL_THAT_PUBLISHES_NEWS CYCLES CYCLES_BETWEEN_NEWS

The server gives polls of this size to child processes, where a leak would never show.
"""

import json
import sys
from pathlib import Path
from urllib.request import urlopen

import psutil

from aggregator.polling.poll import poll_feeds
from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database


def main(folder: str, advance: str, cycles: str, news_every: str) -> None:
    settings = Settings(data_dir=Path(folder))
    database, sizes = open_database(settings), []
    for number in range(int(cycles)):
        if number % int(news_every) == 0:
            urlopen(advance).close()
        poll_feeds(database, settings, everything=True)
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    print(json.dumps(sizes))


if __name__ == "__main__":
    main(*sys.argv[1:])
