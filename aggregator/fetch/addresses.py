"""Which addresses a name has, and which of them are on the public internet."""

import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from itertools import chain, zip_longest

from aggregator.fetch.deadline import Deadline

Resolver = Callable[[str], Sequence[str]]

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible, translated and NAT64.
_IPV4_CARRIERS = tuple(map(IPv6Network, ("::ffff:0:0/96", "::/96", "::ffff:0:0:0/96", "64:ff9b::/96")))
_LOCAL_SUFFIXES = (
    ".localhost",
    ".local",
    ".internal",
    ".lan",
    ".home",
    ".corp",
    ".home.arpa",
    ".localdomain",
)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in carrier for carrier in _IPV4_CARRIERS):
            ip = IPv4Address(int(ip) & 0xFFFFFFFF)
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_local_name(host: str) -> bool:
    """Whether a name belongs to a private network by its form alone."""
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def system_resolver(host: str) -> list[str]:
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    # The families take turns, so that a broken IPv6 route costs one attempt and not all of them.
    first = [address for address in found if (":" in address) == (":" in found[0])]
    second = [address for address in found if address not in first]
    return [address for address in chain(*zip_longest(first, second)) if address]


def resolve(host: str, resolver: Resolver, deadline: Deadline) -> Sequence[str]:
    """The host's addresses, or none if it is unknown."""
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    answer: Future[Sequence[str]] = Future()

    def look_up() -> None:
        try:
            answer.set_result(resolver(host))
        except (OSError, UnicodeError):
            answer.set_result([])

    # A look-up has no timeout and cannot be interrupted, so it gets a thread that can be left behind.
    threading.Thread(target=look_up, name="resolve", daemon=True).start()
    try:
        return answer.result(deadline.remaining())
    except TimeoutError:
        raise deadline.error() from None
