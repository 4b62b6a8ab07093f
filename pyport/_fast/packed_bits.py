"""A matrix of zeros and ones at one bit a value, where an inner product is a count of bits."""

from typing import Any, TypeAlias

import numpy as np

from pyport._compat.shapes import Matrix, Reals
from pyport._fast.instructions import ctpop
from pyport._fast.jit import jit_in_place

# bits[k // 64, row] holds X[row, k], so that a loop over rows reads consecutive words.
Bits: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]

COUNT = np.uint16


def pack(X: Matrix) -> Bits | None:
    """Return X as bits, or None if it holds other values or is too wide for COUNT."""
    m, n = X.shape
    if n > np.iinfo(COUNT).max:
        return None
    bits = np.zeros((-(-n // 64), m), np.uint64)
    if not isinstance(X, np.ndarray):
        packed = _pack_sparse(X.indptr, X.indices, X.data, bits)
    elif X.strides[0] < X.strides[1]:
        packed = _pack_columns(X.T, bits)
    else:
        packed = _pack_rows(X, bits)
    return bits if packed else None


@jit_in_place
def shared_bits(bits: Bits, i: int, j: int) -> int:
    """Return the inner product of rows i and j."""
    count = 0
    for word in range(len(bits)):
        count += int(np.int64(ctpop(bits[word, i] & bits[word, j])))
    return count


@jit_in_place
def all_shared_bits(bits: Bits, j: int, counts: Reals) -> None:
    """Set counts to the inner product of every row with row j."""
    for i in range(len(counts)):
        counts[i] = 0
    for word in range(len(bits)):
        mask, words = bits[word, j], bits[word]
        if mask:
            for i in range(len(counts)):
                counts[i] += COUNT(ctpop(words[i] & mask))


@jit_in_place
def _pack_columns(columns: Reals, bits: Bits) -> bool:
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
def _pack_rows(X: Reals, bits: Bits) -> bool:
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
def _pack_sparse(starts: Reals, features: Reals, values: Reals, bits: Bits) -> bool:
    for i in range(len(starts) - 1):
        for at in range(starts[i], starts[i + 1]):
            if values[at] == 1:
                bits[features[at] // 64, i] |= np.uint64(1) << np.uint64(features[at] % 64)
            elif values[at] != 0:
                return False
    return True
