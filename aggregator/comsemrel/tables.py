"""Flat tables read from the data file: a few arrays in place of 100,000s of objects."""

import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from zipfile import ZipFile

# A search first narrows down in a list of every so-many-th string, and then scans the text between two.
_STRIDE = 64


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

    def __iter__(self) -> Iterator[str]:
        return (self._text[start:end] for start, end in pairwise(self._offsets))


class SortedStrings(Strings):
    def __init__(self, archive: ZipFile, name: str) -> None:
        super().__init__(archive, name)
        self._signposts = [self[row] for row in range(0, len(self), _STRIDE)]

    def find(self, text: str) -> int | None:
        offsets = self._offsets
        high = bisect_right(self._signposts, text) * _STRIDE
        low, high = max(high - _STRIDE, 0), min(high, len(offsets) - 1)
        at = offsets[low] - 1
        while (at := self._text.find(text, at + 1, offsets[high])) >= 0:
            row = bisect_right(offsets, at, low, high) - 1
            if offsets[row] == at and offsets[row + 1] == at + len(text):
                return row
        return None
