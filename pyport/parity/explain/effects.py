"""Causes that show in errors, text, arguments or the random stream, not in a result's numbers."""

import re
from typing import Any

import numpy as np

from pyport.parity.difference import Difference
from pyport.parity.explain.evidence import Cause
from pyport.parity.outcome import Call, Outcome
from pyport.parity.rules import Rules
from pyport.parity.stream import draws_between
from pyport.parity.values import Opaque, is_char, is_number, is_vector, leaves, size_of, text_of

_NEEDS_INT = re.compile(
    r"cannot be interpreted as an integer|indices must be int|only integers, slices"
)
_PAST_THE_END = re.compile(r"index (\d+) is out of bounds for axis \d+ with size (\d+)")
_NEEDS_1D = re.compile(
    r"too deep|ambiguous|only (0-dimensional|length-1) arrays|1-?D|one-dimensional|with size 1$|"
    r"with a sequence|unhashable type: 'numpy",
    re.IGNORECASE,
)


def explain(difference: Difference, call: Call, got: Outcome, rules: Rules) -> Cause | None:
    if got.failure or call.expected.failure:
        return _error(got.failure.message, call, rules) if got.failure else None
    if difference.path in got.modified and difference.expected is None:
        return Cause(
            "modified-argument",
            f"The port modified its argument {difference.path}. Octave passes a copy, NumPy the "
            f"array itself: start with {difference.path} = {difference.path}.copy().",
        )
    if isinstance(difference.got, Opaque) and difference.got.description == "None":
        return Cause(
            "none", "The port returned None. Octave returns its outputs by name; add a return."
        )
    return _stream(call, got) or _bytes(difference, call)


def _error(message: str, call: Call, rules: Rules) -> Cause | None:
    sizes = [size_of(arg) for arg in call.case.args if is_number(arg)]
    if _NEEDS_INT.search(message):
        return Cause(
            "float-index",
            "Octave's numbers are doubles, and arrive as floats. Use int(n) for a count or an "
            "index, or annotate the parameter as int.",
        )
    if message.startswith("AttributeError: 'float'") or "'float' has no len" in message:
        return Cause(
            "scalar",
            "A 1x1 matrix arrives as a float. Use np.atleast_2d, or annotate the parameter as "
            "np.ndarray.",
        )
    if (
        _NEEDS_1D.search(message)
        and not rules.flat
        and any(is_vector(s) and max(s) > 1 for s in sizes)
    ):
        return Cause(
            "flat",
            "Rows and columns arrive as 2-D arrays. If the port wants 1-D ones, use np.ravel, or "
            "declare flat.",
        )
    if (past := _PAST_THE_END.search(message)) and past[1] == past[2]:
        return Cause(
            "off-by-one",
            "The index is one past the end. x(i) is x[i - 1]; and where Octave grows an array on "
            "assignment, NumPy does not.",
        )
    return None


def _stream(call: Call, got: Outcome) -> Cause | None:
    states = [call.case.state if s is None else s for s in (call.expected.state, got.state)]
    if np.array_equal(*states):
        return None
    octave, python = (draws_between(call.case.state, state) for state in states)
    if octave is None or python is None:
        fix = "rand('twister', s) is pyport.rand('twister', s), or np.random.seed([s]): a list."
    elif python == 0:
        fix = "Only np.random.rand and its kin, and pyport.rand, share it; default_rng does not."
    else:
        fix = "Draw with np.random.rand(), once for each number that Octave draws, in its order."
    return Cause("random-stream", f"The random stream is out of step. {fix}")


def _bytes(difference: Difference, call: Call) -> Cause | None:
    found: list[Any] = [leaf for arg in call.case.args for leaf in leaves(arg) if is_char(leaf)]
    expected: Any = difference.expected
    got: Any = difference.got
    for text in found:
        characters = len(text_of(text))
        if characters != text.size and is_number(expected) and is_number(got):
            counts = (expected.item(), got.item()) if expected.size == got.size == 1 else ()
            if (text.size, characters) in (counts, (expected.size, got.size)):
                return Cause(
                    "bytes",
                    f"The text has {text.size} bytes and {characters} characters. Octave counts "
                    "UTF-8 bytes: work on text.encode(), or annotate the parameter as bytes.",
                )
    return None
