"""Measuring the rounding noise in Octave's answer, by asking again with nudged arguments.

A fixed absolute tolerance cannot tell a sum that cancels to 1e-17 from a true answer of 1e-17.
This can: it is a finite-difference condition number for each element. The nudge is millions of
ulps and the response is scaled down to one, so a jump (a tie, a half) excuses next to nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from pyport.parity.difference import pairs
from pyport.parity.msource import Signature
from pyport.parity.outcome import Call, Case, Outcome
from pyport.parity.values import Array, Sparse, Value, is_whole, leaves, map_arrays

_NUDGE = {"d": 2.0**-30, "f": 2.0**-11}
_REPEATS = 3
_AFFORDABLE_SECONDS = 2.0
_AFFORDABLE_ELEMENTS = 5_000_000

Run = Callable[[Sequence[Case], float], list[Outcome]]


class NoiseMeter:
    """Fills in `Outcome.noise`: how far one ulp in the arguments moves each output element."""

    def __init__(self, signature: Signature, run: Run) -> None:
        self._signature = signature
        self._run = run
        self._hangs: set[int] = set()  # A count nudged off a whole number may loop for ever.

    def measure(self, calls: Sequence[Call]) -> None:
        calls = [call for call in calls if call.expected.noise is None and _is_measurable(call)]
        nudged: dict[Call, list[Outcome]] = defaultdict(list)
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
                nudged[call].append(outcome)
                if outcome.is_fault:
                    self._hangs.add(position)
        with np.errstate(all="ignore"):
            for call in calls:
                call.expected.noise = dict(self._noise(call, nudged[call]))

    def _noise(self, call: Call, nudged: list[Outcome]) -> Iterator[tuple[str, Array]]:
        answers: dict[str, Array] = {}
        moves: dict[str, Array] = {}
        for outcome in (call.expected, *nudged):
            for k, both in enumerate(zip(call.expected.outputs, outcome.outputs, strict=False)):
                for path, a, b in pairs(self._signature.output_name(k), *both):
                    if _is_float(a) and _is_float(b) and a.shape == b.shape:
                        answers[path] = a
                        move = np.nan_to_num(np.abs(a - b), posinf=0)
                        moves[path] = np.maximum(moves.get(path, 0), move, dtype=float)
        arrays = _floats([*call.case.args, *call.expected.outputs])
        precision = "f" if any(array.dtype.char in "fF" for array in arrays) else "d"
        eps, scale = float(np.finfo(precision).eps), max(map(_largest, arrays))
        for path, move in moves.items():
            # A zero but for rounding, such as a residual or sin(pi), stays so under a nudge: it is
            # no larger than its own wobble, and that is tiny. The call's largest number sets it.
            wobble = np.where(move > 0, 2 * move, eps * _largest(answers[path]))
            residue = (np.abs(answers[path]) <= 4 * wobble) & (move <= 1024 * eps * scale)
            noise = np.where(
                residue, np.maximum(move, eps * scale / 4), move * eps / _NUDGE[precision]
            )
            if noise.any():
                yield path, noise


def _is_float(value: Value) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.dtype.kind in "fc"


def _floats(values: Sequence[Value]) -> list[Array]:
    found = (leaf.data if isinstance(leaf, Sparse) else leaf for v in values for leaf in leaves(v))
    return [leaf for leaf in found if _is_float(leaf) and leaf.size]


def _largest(array: Array) -> float:
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def _is_measurable(call: Call) -> bool:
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
