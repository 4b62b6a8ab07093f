"""Measuring how much of Octave's answer is rounding noise, by asking it again with nudged arguments.

A fixed absolute tolerance cannot tell a sum that cancels to 1e-17 from a true answer of 1e-17.
This can: it is a finite-difference condition number for each element. The nudge is millions of
ulps and the response is scaled down to one, so a jump (a tie, a half) excuses next to nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pyport.parity.difference import pairs
from pyport.parity.msource import Signature
from pyport.parity.outcome import Call, Case, Outcome, Trouble
from pyport.parity.values import Array, Sparse, Value, is_whole, leaves, map_arrays

_NUDGE = {"d": 2.0**-30, "f": 2.0**-11}
_REPEATS = 3
_AFFORDABLE_SECONDS = 2.0
_AFFORDABLE_ELEMENTS = 5_000_000

Run = Callable[[Sequence[Case], float], list[Outcome]]


class NoiseMeter:
    """Fills in `Outcome.noise` for the calls of one function."""

    def __init__(self, signature: Signature, run: Run) -> None:
        self._signature = signature
        self._run = run
        self._hangs: set[int] = set()  # A count nudged off a whole number may loop for ever.

    def measure(self, calls: Sequence[Call]) -> None:
        calls = [call for call in calls if call.expected.noise is None]
        for call in calls:
            call.expected.noise = {}
        calls = [call for call in calls if _is_worth_measuring(call)]
        generator = np.random.default_rng(0)
        for position in range(max((len(call.case.args) for call in calls), default=0)):
            trials = [
                (call, _nudged(call.case, position, generator, whole_too))
                for call in calls
                if position not in self._hangs
                for whole_too in _ways(call.case.args[position : position + 1])
                for _ in range(_REPEATS)
            ]
            timeout = 1 + 10 * max((call.expected.seconds for call, _ in trials), default=0)
            outcomes = self._run([case for _, case in trials], timeout)
            for (call, _), outcome in zip(trials, outcomes, strict=True):
                if outcome.failure and outcome.failure.kind is Trouble.FAULT:
                    self._hangs.add(position)
                self._note(call, outcome, position)

    def _note(self, call: Call, outcome: Outcome, position: int) -> None:
        noise = call.expected.noise
        assert noise is not None
        single = any(array.dtype.char in "fF" for array in _floats([call.case.args[position]]))
        scale = np.finfo("f" if single else "d").eps / _NUDGE["f" if single else "d"]
        for k, both in enumerate(zip(call.expected.outputs, outcome.outputs, strict=False)):
            for path, a, b in pairs(self._signature.output_name(k), *both):
                if _is_float(a) and _is_float(b) and np.shape(a) == np.shape(b):
                    with np.errstate(all="ignore"):
                        moved = np.nan_to_num(np.abs(np.subtract(a, b)), posinf=0) * scale
                    if moved.any():
                        noise[path] = np.maximum(noise.get(path, 0), moved, dtype=float)


def _is_float(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "fc"


def _floats(values: Sequence[Value]) -> list[Array]:
    found = (leaf.data if isinstance(leaf, Sparse) else leaf for v in values for leaf in leaves(v))
    return [
        leaf for leaf in found if isinstance(leaf, np.ndarray) and _is_float(leaf) and leaf.size
    ]


def _is_worth_measuring(call: Call) -> bool:
    return (
        bool(_floats(call.expected.outputs))
        and not call.expected.unshared
        and call.expected.seconds < _AFFORDABLE_SECONDS
        and sum(array.size for array in _floats(call.case.args)) < _AFFORDABLE_ELEMENTS
    )


def _ways(args: Sequence[Value]) -> list[bool]:
    """Nudge everything; and where whole numbers may be sizes beside data, the rest alone too."""
    kinds = {is_whole(array) for array in _floats(args)}
    return [True, False][: len(kinds)]


def _nudged(case: Case, position: int, generator: np.random.Generator, whole_too: bool) -> Case:
    def nudge(array: Array) -> Array:
        if not _is_float(array) or (is_whole(array) and not whole_too):
            return array
        step = _NUDGE[array.dtype.char.lower()] * generator.uniform(-1, 1, array.shape)
        with np.errstate(all="ignore"):
            return np.asarray(array * (1 + step), array.dtype)

    args = list(case.args)
    args[position] = map_arrays(args[position], nudge)
    return replace(case, args=tuple(args))
