"""Items as vectors of character n-grams, which match compounds, misspellings and kindred languages."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Floats, Ints, ratio, row_products, spans
from aggregator.grouping.scoring.weighing import weighed
from aggregator.grouping.scoring.window import Window, rarity_of

_LENGTH = 4
_SPACE = ord(" ")
_ENTRIES_AT_ONCE = 2_500_000


def gram_cosines(window: Window, first: Ints, second: Ints) -> Floats:
    """An item has far more n-grams than words, so a large window takes a share of them at a time."""
    words, of_words = weighed(window, lambda terms: terms.prominence * ~terms.is_number), _of_words(window)
    shares = 1 + int(np.sum(window.words.counts * np.diff(of_words.indptr))) // _ENTRIES_AT_ONCE
    products, squares = np.zeros(len(first), np.float32), np.zeros(window.size, np.float32)
    for share in range(shares):
        grams = _by_rarity(words @ of_words[:, share::shares])
        products += row_products(grams, first, second)
        grams.data **= 2
        squares += grams.sum(axis=1)
        del grams  # before the next is made
    lengths = np.sqrt(squares)
    return ratio(products, lengths[first] * lengths[second])


def _by_rarity(grams: csr_array) -> csr_array:
    counts = np.zeros(grams.shape[1], np.float32)
    np.add.at(counts, grams.indices, np.float32(1))
    grams.data *= rarity_of(counts / (grams.shape[0] + 20))[grams.indices]
    grams.sort_indices()
    return grams


def _of_words(window: Window) -> csr_array:
    """The n-grams of each column's word, whose letters are read from the last item that has it."""
    words = window.words
    entries = np.empty(len(words.keys), np.int32)
    entries[words.columns] = np.arange(len(words.columns), dtype=np.int32)
    rows, holder = np.unique(np.searchsorted(words.starts, entries, "right") - 1, return_inverse=True)
    lengths = np.diff(words.starts)[rows]
    stems = b"".join([window.profiles[row].stems for row in rows.tolist()])
    return _gram_matrix(stems, (np.cumsum(lengths) - lengths)[holder] + window.usage.place[entries])


def _gram_matrix(words: bytes, chosen: Ints) -> csr_array:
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
