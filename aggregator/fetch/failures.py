"""Network failures in plain words.

A library's own message can quote a header or an address, and so a secret. None is passed on.
"""

import errno
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import httpcore
from socksio import SOCKSError

from aggregator.errors import FetchError
from aggregator.fetch.deadline import Deadline


@contextmanager
def in_plain_words(peer: str, deadline: Deadline) -> Iterator[None]:
    """Turn what can go wrong while talking to `peer` into a FetchError."""
    try:
        yield
    except httpcore.TimeoutException:
        raise deadline.error() from None
    except httpcore.ConnectError as error:
        raise FetchError(why_not_connected(peer, error.args[0] if error.args else None)) from None
    except httpcore.NetworkError:
        raise FetchError(f"The connection to {peer} broke before the reply was complete.") from None
    except (httpcore.ProxyError, SOCKSError):
        raise FetchError("The proxy refused the request, or could not reach the server.") from None
    except httpcore.RemoteProtocolError as error:
        raise FetchError(_why_unreadable(peer, str(error))) from None
    except httpcore.LocalProtocolError:
        raise FetchError("The request holds a header that HTTP does not allow.") from None
    except OSError as error:
        raise FetchError(f"The reply could not be kept: {error.strerror}.") from None


def why_not_connected(peer: str, cause: object) -> str:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"The certificate of {peer} cannot be trusted: {cause.verify_message.rstrip('.')}."
    if isinstance(cause, ssl.SSLError):
        return f"A secure connection to {peer} could not be set up."
    if isinstance(cause, OSError) and cause.errno == errno.ECONNREFUSED:
        return f"The connection to {peer} was refused."
    return f"No connection to {peer} could be made."


def _why_unreadable(peer: str, detail: str) -> str:
    if "without sending a response" in detail:
        return f"The connection to {peer} closed without an answer."
    if "without sending complete message body" in detail:
        return "The reply was cut off before its end."
    return f"The answer from {peer} is not valid HTTP."
