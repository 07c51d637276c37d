import socket

import pytest

from aggregator.fetch.connection_guard import ConnectionGuard

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


def verdicts(allow_private, *hosts, family=socket.AF_INET):
    guard, allowed = ConnectionGuard(allow_private, lambda address: address == PUBLIC), []
    with socket.socket(family) as connection:
        for host in hosts:
            try:
                guard("socket.connect", (connection, (host, 80)))
                allowed.append(True)
            except PermissionError:
                allowed.append(False)
    return allowed


def test_private_address_needs_leave_which_a_public_server_ends():
    assert verdicts(False, PRIVATE, PUBLIC) == [False, True]
    assert verdicts(True, PRIVATE, PUBLIC, PRIVATE) == [True, True, False]


def test_what_cannot_be_judged_is_refused():
    assert verdicts(True, PUBLIC, family=socket.AF_UNIX) == [False]
    with socket.socket() as connection, pytest.raises(PermissionError):
        ConnectionGuard(True)("socket.connect", (connection, ("localhost", 80)))
    with pytest.raises(PermissionError):
        ConnectionGuard(True)("subprocess.Popen", ())
