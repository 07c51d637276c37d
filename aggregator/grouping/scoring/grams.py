"""The character n-grams of a vocabulary."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Ints, spans

_LENGTH = 4
_SPACE = ord(" ")


def gram_matrix(words: bytes, chosen: Ints) -> csr_array:
    """A row of unit length for each chosen word. Each of `words` is followed by a space."""
    octets = np.frombuffer(words, np.uint8)
    bounds = np.append(0, np.flatnonzero(octets == _SPACE) + 1)
    text = octets[spans(bounds[chosen], bounds[chosen + 1] - bounds[chosen])].tobytes().decode()
    letters = np.frombuffer(f" {text}{' ' * _LENGTH}".encode("utf-32-le"), "<u4")

    count = len(text)
    hashes, inside = np.zeros(count, np.uint32), np.ones(count, bool)
    for offset in range(_LENGTH):
        shifted = letters[offset : offset + count]
        hashes = (hashes + shifted) * np.uint32(2654435761)
        if 0 < offset < _LENGTH - 1:
            inside &= shifted != _SPACE
    rows = (np.cumsum(letters[:count] == _SPACE) - 1)[inside].astype(np.int32)
    distinct, columns = np.unique(hashes[inside], return_inverse=True)
    weights = (np.bincount(rows)[rows] ** -0.5).astype(np.float32)
    shape = (max(len(chosen), 1), max(len(distinct), 1))
    return csr_array((weights, (rows, columns.astype(np.int32))), shape=shape)
