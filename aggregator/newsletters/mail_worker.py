"""A child process that reads one batch of letters.

The IMAP library makes its own connection, and sets no limit on what a server sends or on how slowly.
"""

import os
import signal
import sys
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from threading import Timer
from typing import NoReturn

from aggregator.errors import FetchError
from aggregator.feeds.letters.reading import read_letter
from aggregator.fetch.connection_guard import ConnectionGuard
from aggregator.fetch.imap import MAX_LETTER_BYTES, Mail, read_folder
from aggregator.processes.limits import limit_memory
from aggregator.processes.pool import answer_calls
from aggregator.values.mail import Letter, Letters, MailAccount, Position

_LIFETIME_SECONDS = 300
_SECONDS_FOR_A_LETTER = 60
_MAX_MEMORY_BYTES = 1_000_000_000


def _read(
    account: MailAccount, position: Position, since: date, timeout: float, allow_private: bool
) -> Letters | FetchError:
    sys.addaudithook(guard := ConnectionGuard(allow_private))
    try:
        batch = read_folder(account, position, since, timeout, guard)
    except FetchError as error:
        return FetchError(str(error))
    except Exception as error:  # its traceback could quote the password
        return FetchError(f"The answer from {account.host} could not be read ({type(error).__name__}).")
    return Letters(list(map(_letter, batch.mail)), batch.position, batch.has_more)


def _letter(mail: Mail) -> Letter:
    """One bad letter must not hold up those after it."""
    fault = f"is larger than {MAX_LETTER_BYTES // 1_000_000} MB"
    if mail.is_whole:
        try:
            with _at_timeout(_SECONDS_FOR_A_LETTER, interrupt_main):
                return read_letter(mail.source, mail.received)
        except Exception:
            fault = "could not be read"
    return read_letter(mail.source, mail.received, f"This letter {fault}. It is still in your mailbox.")


@contextmanager
def _at_timeout(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    timer = Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _give_up(*_: object) -> NoReturn:
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGINT, _give_up)
    limit_memory(_MAX_MEMORY_BYTES)
    with _at_timeout(_LIFETIME_SECONDS, lambda: os._exit(1)):
        answer_calls(_read)
