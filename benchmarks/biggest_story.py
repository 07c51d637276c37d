"""The worker on very many reports of one event, against as many unrelated items.

python -m benchmarks.biggest_story [COUNT]
"""

import random
import sys
import tempfile
import time
from datetime import timedelta

from aggregator.settings import Settings
from aggregator.store.engine.migrate import open_database
from benchmarks.timed_database import TimedDatabase
from tests.support.big_story import outlets
from tests.support.factory import NOON, Factory
from tests.support.grouped_reports import FERRY, ReadingRoom


def unrelated(count):
    chooser = random.Random(0)
    words = ["".join(chooser.choices("aeioubdgklmnprst", k=7)) for _ in range(20_000)]
    return [[" ".join(chooser.choices(words, k=size)) for size in (9, 30)] for _ in range(count)]


def measure(reports):
    """Seconds of processor time in all and in the longest write, and the number of stories."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=folder)
        open_database(settings).close()
        database = TimedDatabase(settings)
        room = ReadingRoom(database, settings, Factory(database))
        for number, report in enumerate(reports):
            room.publish(report, published=NOON + timedelta(seconds=10 * number))
        database.longest_cpu, start = 0, time.process_time()
        room.group()
        return time.process_time() - start, database.longest_cpu, len(room.stories())


count = int(sys.argv[1]) if sys.argv[1:] else 1500
measure(FERRY)  # loads the libraries
usual = None
for name, reports in {
    "unrelated": unrelated(count),
    "copies": [FERRY[0]] * count,
    "each in its own words": [(each.title, each.text) for each in outlets(count)],
}.items():
    seconds, longest, stories = measure(reports)
    usual = usual or seconds
    print(f"{name}: {seconds / usual:.1f} × the time, longest write {longest:.2f} s, {stories} stories")
