"""Giving freed memory back to the system. glibc keeps it for the process, and others need no telling."""

import ctypes
import platform

_M_ARENA_MAX = -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call this before starting threads, each of which would keep a heap as large as its largest job."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
