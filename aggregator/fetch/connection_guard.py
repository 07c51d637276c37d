"""The address policy for a library that makes its own connections.

Python announces each connection to its audit hooks before making it. A hook cannot be removed, so
this is for a process that does nothing else.
"""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aggregator.fetch import addresses

_OTHER_WAYS_OUT = {"socket.sendto", "socket.sendmsg", "subprocess.Popen", "os.system", "os.posix_spawn"}


class ConnectionGuard:
    """Judges the very address being connected to, so a name cannot change between check and use."""

    def __init__(self, allow_private: bool, is_public: Callable[[str], bool] = addresses.is_public) -> None:
        self._allow_private = allow_private  # lost at the first public server, as after a redirect
        self._is_public = is_public
        self.has_allowed = self.has_refused = False

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and self._permits(*arguments):
            self.has_allowed = True
        elif event == "socket.connect" or event in _OTHER_WAYS_OUT:
            self.has_refused = True
            raise PermissionError("The address policy refuses this.")

    def _permits(self, connection: socket.socket, address: Any) -> bool:
        if connection.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(ValueError):  # a name, which would be looked up unseen
                is_public = self._is_public(address[0])
                self._allow_private &= not is_public
                return is_public or self._allow_private
        return False
