"""What reader's command line cannot do. Usage: python reader_calls.py DATABASE FUNCTION JSON_ARGUMENTS"""

import json
import sys
import time
from statistics import median

from reader import make_reader

_SECONDS_FOR_EACH = 1


def subscribe(reader, urls, folders):
    for at, url in enumerate(urls):
        reader.add_feed(url)
        reader.set_tag(url, f"folder-{at % folders}")
    reader.enable_search()


def milliseconds(reader, method, arguments, options):
    """The median time of a query, after one run to warm the caches."""
    times = []
    while len(times) < 6 or sum(times[1:]) < _SECONDS_FOR_EACH:
        start = time.perf_counter()
        found = list(getattr(reader, method)(*arguments, **options))
        times.append(time.perf_counter() - start)
        assert len(found) == options["limit"]
    return 1000 * median(times[1:])


if __name__ == "__main__":
    database, function, arguments = sys.argv[1:]
    with make_reader(database) as opened:
        print(json.dumps(globals()[function](opened, *json.loads(arguments))))
