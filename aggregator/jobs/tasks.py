"""The background jobs, and how often each looks for work."""

from datetime import timedelta

from aggregator.clock import utc_now
from aggregator.jobs.prune import prune
from aggregator.jobs.scheduler import Task

TASKS = (
    Task(
        "prune",
        timedelta(hours=6),
        lambda database, settings, stop: prune(database, settings, utc_now(), stop),
    ),
)
