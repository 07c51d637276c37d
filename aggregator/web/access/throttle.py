"""Slowing down the guessing of passwords."""

import threading
from collections import deque
from datetime import datetime, timedelta
from ipaddress import ip_network
from typing import NamedTuple

WINDOW = timedelta(minutes=15)
# The first limit is per address, so that one stranger cannot lock an account's owner out.
FOR_ACCOUNT_FROM_ADDRESS = 5
FROM_ADDRESS = 30
FOR_ACCOUNT = 100


class _Attempt(NamedTuple):
    at: datetime
    account: str
    address: str


class Throttle:
    """An attempt counts from its start, so that many at once gain nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._attempts = deque[_Attempt]()

    def begin(self, account: str, address: str, now: datetime) -> timedelta | None:
        """Counts the attempt, or else refuses it and returns how long to wait."""
        address = _network(address)
        with self._lock:
            while self._attempts and self._attempts[0].at <= now - WINDOW:
                self._attempts.popleft()
            for_account = [each for each in self._attempts if each.account == account]
            for counted, limit in (
                ([each for each in for_account if each.address == address], FOR_ACCOUNT_FROM_ADDRESS),
                ([each for each in self._attempts if each.address == address], FROM_ADDRESS),
                (for_account, FOR_ACCOUNT),
            ):
                if len(counted) >= limit:
                    return counted[-limit].at + WINDOW - now
            self._attempts.append(_Attempt(now, account, address))
        return None

    def forgive(self, account: str, address: str) -> None:
        key = (account, _network(address))
        with self._lock:
            self._attempts = deque(each for each in self._attempts if (each.account, each.address) != key)


def _network(address: str) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    try:
        network = ip_network(address)
    except ValueError:
        return address
    return str(network.supernet(new_prefix=64) if network.version == 6 and "." not in address else network)
