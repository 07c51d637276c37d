import signal
import threading

import typer

from aggregator.background.tasks import TASKS
from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import say
from aggregator.errors import InputError

app = new_app()


@app.command()
def worker(context: typer.Context) -> None:
    """Run the background jobs, sharing them with other workers. Needs PostgreSQL."""
    call = invocation(context)
    if not call.settings.database_url.get_secret_value():
        raise InputError(
            "Workers share their jobs through PostgreSQL, and database_url is not set. "
            "On SQLite, `aggregator serve` runs the jobs itself."
        )
    try:
        from aggregator.background.worker import Worker  # noqa: PLC0415 - an optional extra
    except ImportError as error:
        raise InputError('A worker needs an extra: pip install ".[postgres]"') from error

    stop = threading.Event()
    runner = Worker(call.database, call.settings, TASKS)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say(f"Taking jobs from {call.database.where}")
    runner.run(stop)
