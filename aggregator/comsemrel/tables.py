"""Flat tables read from the data file: a few arrays in place of 100,000s of objects."""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from zipfile import ZipFile

# A search first narrows down in a list of every so-many-th string, which Python does natively.
_STRIDE = 16


def read_integers(archive: ZipFile, name: str) -> Sequence[int]:
    planes = archive.read(name)
    count = len(planes) // 4
    packed = bytearray(len(planes))
    for plane in range(4):
        packed[plane::4] = planes[plane * count : (plane + 1) * count]
    values = array("I", packed)
    if sys.byteorder == "big":
        values.byteswap()
    return values


def _read_offsets(archive: ZipFile, name: str) -> Sequence[int]:
    return array("I", accumulate(read_integers(archive, f"{name}.lengths"), initial=0))


class IntegerLists:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._offsets = _read_offsets(archive, name)
        self._values = read_integers(archive, f"{name}.values")

    def __getitem__(self, row: int) -> Sequence[int]:
        return self._values[self._offsets[row] : self._offsets[row + 1]]


class Strings:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._offsets = _read_offsets(archive, name)
        self._text = archive.read(f"{name}.values").decode("ascii")

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self._text[self._offsets[row] : self._offsets[row + 1]]


class SortedStrings(Strings):
    def __init__(self, archive: ZipFile, name: str) -> None:
        super().__init__(archive, name)
        self._signposts = [self[row] for row in range(0, len(self), _STRIDE)]

    def find(self, text: str) -> int | None:
        row = self._first_from(text)
        return row if row < len(self) and self[row] == text else None

    def starting_with(self, prefix: str) -> Iterator[str]:
        for row in range(self._first_from(prefix), len(self)):
            if not self[row].startswith(prefix):
                return
            yield self[row]

    def _first_from(self, text: str) -> int:
        high = bisect_left(self._signposts, text) * _STRIDE
        return bisect_left(self, text, max(high - _STRIDE, 0), min(high, len(self)))
