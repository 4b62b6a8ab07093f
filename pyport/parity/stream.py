"""Octave's `rand` stream on the Python side."""

import ctypes
from functools import lru_cache

import numpy as np

from pyport._compat import random
from pyport.parity.values import Array

DEFAULT_SEED = 1
_WORDS = 624
_MAX_BLOCKS = 50_000


@lru_cache(maxsize=64)
def seeded(seed: int) -> Array:
    """Return the state after `rand('twister', seed)`. One object a seed lets a batch share it."""
    return random.seeded_state(seed).ravel()


def current() -> Array:
    return random.get_state().ravel()


class Stream:
    """NumPy's global generator, set and watched at less cost than reading its state each time."""

    def __init__(self) -> None:
        self._state: Array | None = None
        self._bytes = b""

    def start(self, state: Array) -> None:
        if state is not self._state or self._raw() != self._bytes:
            random.set_state(state)
            self._state, self._bytes = state, self._raw()

    def moved_to(self) -> Array | None:
        """Return the state, if it is not the one that `start` set."""
        return current() if self._raw() != self._bytes else None

    @staticmethod
    def _raw() -> bytes:
        # mt19937_state in NumPy's mt19937.h is 624 words and a position.
        address = np.random.get_bit_generator().ctypes.state_address
        return ctypes.string_at(address, 4 * (_WORDS + 1))


def draws_between(before: Array, after: Array | None) -> float | None:
    """Return how many numbers were drawn, or None if `after` is not within reach of `before`."""
    if after is None:
        return 0
    generator = np.random.MT19937()
    key = before[:_WORDS].astype(np.uint32)
    generator.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _WORDS}}
    for blocks in range(_MAX_BLOCKS):
        if np.array_equal(generator.state["state"]["key"], after[:_WORDS]):
            # The last element counts down the words that are left; a double takes two.
            words = float(blocks * _WORDS + before[_WORDS] - after[_WORDS])
            return words / 2 if words >= 0 else None
        generator.random_raw(_WORDS, output=False)
    return None
