"""A matrix of zeros and ones at one bit a value, where an inner product is a count of bits."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyport._compat.shapes import Matrix, Reals
from pyport._fast.instructions import ctpop
from pyport._fast.jit import jit_in_place

Words: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]

COUNT = np.uint16
_GROUP = 6  # words added up in registers before a count is stored


class Bits(NamedTuple):
    """The same words in two layouts, so that every loop reads consecutive ones."""

    by_word: Words  # [k // 64, row] holds X[row, k]
    by_row: Words


NO_BITS = Bits(np.empty((0, 0), np.uint64), np.empty((0, 0), np.uint64))


def pack(X: Matrix) -> Bits | None:
    """Return X as bits, or None if it holds other values or is too wide for COUNT."""
    m, n = X.shape
    if n > np.iinfo(COUNT).max:
        return None
    bits = np.zeros((-(-n // (64 * _GROUP)) * _GROUP, m), np.uint64)
    if not isinstance(X, np.ndarray):
        packed = _pack_sparse(X.indptr, X.indices, X.data, bits)
    elif X.strides[0] < X.strides[1]:
        packed = _pack_columns(X.T, bits)
    else:
        packed = _pack_rows(X, bits)
    return Bits(bits, bits.T.copy()) if packed else None


@jit_in_place
def shared_bits(bits: Bits, i: int, j: int) -> int:
    """Return the inner product of rows i and j."""
    count = np.uint64(0)
    for word in range(bits.by_row.shape[1]):
        count += ctpop(bits.by_row[i, word] & bits.by_row[j, word])
    return int(count)


@jit_in_place
def all_shared_bits(bits: Bits, j: int, counts: Reals) -> None:
    """Set counts to the inner product of every row with row j."""
    for i in range(len(counts)):
        counts[i] = 0
    for first in range(0, len(bits.by_word), _GROUP):
        words, masks = bits.by_word[first:], bits.by_row[j, first:]
        for i in range(len(counts)):
            count = np.uint64(0)
            for word in range(_GROUP):
                count += ctpop(words[word, i] & masks[word])
            counts[i] += COUNT(count)


@jit_in_place
def _pack_columns(columns: Reals, bits: Words) -> bool:
    for k in range(len(columns)):
        column, words, shift = columns[k], bits[k // 64], np.uint64(k % 64)
        strays = 0
        for i in range(len(column)):
            words[i] |= np.uint64(column[i] == 1) << shift
            strays += (column[i] != 0) & (column[i] != 1)
        if strays:
            return False
    return True


@jit_in_place
def _pack_rows(X: Reals, bits: Words) -> bool:
    for i in range(len(X)):
        strays = 0
        for word in range(len(bits)):
            values = X[i, 64 * word : 64 * word + 64]
            packed = np.uint64(0)
            for k in range(len(values)):
                packed |= np.uint64(values[k] == 1) << np.uint64(k)
                strays += (values[k] != 0) & (values[k] != 1)
            bits[word, i] = packed
        if strays:
            return False
    return True


@jit_in_place
def _pack_sparse(starts: Reals, features: Reals, values: Reals, bits: Words) -> bool:
    for i in range(len(starts) - 1):
        for at in range(starts[i], starts[i + 1]):
            if values[at] == 1:
                bits[features[at] // 64, i] |= np.uint64(1) << np.uint64(features[at] % 64)
            elif values[at] != 0:
                return False
    return True
