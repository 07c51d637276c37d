"""A child process that reads one batch of letters.

The IMAP library makes its own connection, and sets no limit on what a server sends or on how slowly.
"""

import signal
import sys
from datetime import date
from typing import NoReturn

from aggregator.errors import FetchError
from aggregator.feeds.letters.reading import read_letter
from aggregator.fetch.connection_guard import ConnectionGuard
from aggregator.fetch.imap import MAX_LETTER_BYTES, Mail, read_folder
from aggregator.processes.pool import answer_calls
from aggregator.processes.starting import limit_memory
from aggregator.values.mail import Letter, Letters, MailAccount, Position

_LIFETIME_SECONDS = 300
_CPU_SECONDS_FOR_A_LETTER = 10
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
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_FOR_A_LETTER)
        try:
            return read_letter(mail.source, mail.received)
        except Exception:
            fault = "could not be read"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return read_letter(mail.source, mail.received, f"This letter {fault}. It is still in your mailbox.")


def _give_up(*_: object) -> NoReturn:
    raise TimeoutError


if __name__ == "__main__":
    signal.alarm(_LIFETIME_SECONDS)
    signal.signal(signal.SIGPROF, _give_up)
    limit_memory(_MAX_MEMORY_BYTES)
    answer_calls(_read)
