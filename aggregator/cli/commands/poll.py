"""`aggregator poll`"""

import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import progress, say
from aggregator.clock import utc_now
from aggregator.cores import usable_cores
from aggregator.newsletters.collecting import collect_letters
from aggregator.polling.poll import PollSummary, poll_feeds
from aggregator.stories.analysis import Analyst
from aggregator.stories.group import group_items

app = new_app()


@app.command()
def poll(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Poll every feed, due or not.")] = False,
    no_group: Annotated[bool, typer.Option("--no-group", help="Leave the new items ungrouped.")] = False,
) -> None:
    """Fetch the feeds that are due, and group their new items into stories."""
    settings, database = invocation(context).settings, invocation(context).database
    analyst = Analyst(settings.grouping.method, usable_cores())
    with _stop_on_sigterm() as stop, closing(analyst):
        with progress("Polling") as report:

            def after_batch(done: int, total: int) -> None:
                report(done, total)
                if not no_group:
                    analyst.get_ahead(database)

            summary = poll_feeds(database, settings, everything=everything, stop=stop, progress=after_batch)
        say(_describe(summary))
        mail = collect_letters(database, settings, utc_now(), stop, everything=everything)
        if mail.mailboxes:
            say(f"Checked the mail: {_count(mail.added, 'new letter')}. {mail.problem}".rstrip())
        if not no_group:
            with progress("Grouping") as report:
                group_items(database, settings, stop, report, analyst)
        if stop.is_set():
            say("Stopped. The next poll will do the rest.")


@contextmanager
def _stop_on_sigterm() -> Iterator[threading.Event]:
    stop = threading.Event()
    before = signal.signal(signal.SIGTERM, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGTERM, before)


def _describe(summary: PollSummary) -> str:
    text = f"Polled {_count(summary.polled, 'feed')}: {_count(summary.added, 'new item')}."
    if summary.failed:
        text += f" {summary.failed} failed; `aggregator feeds list` says why."
    if summary.postponed:
        text += f" Left {_count(summary.postponed, 'feed')} alone, as the server asked for fewer requests."
    return text


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
