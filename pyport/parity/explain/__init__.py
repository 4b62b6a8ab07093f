"""Naming the cause of a difference. Each explanation is a hypothesis, tested on the numbers."""

import warnings

from pyport.parity.difference import Difference
from pyport.parity.explain import arithmetic, effects, layout
from pyport.parity.explain.evidence import Cause, Evidence
from pyport.parity.outcome import Call, Outcome
from pyport.parity.rules import Rules

__all__ = ["Cause", "explain"]

# The most particular come first: a wrong tie or a rounded half is often off by one as well.
_ON_NUMBERS = (
    arithmetic.saturation,
    arithmetic.nan_handling,
    layout.transposed,
    layout.broadcast,
    arithmetic.half_rounding,
    arithmetic.repeats,
    layout.tie_order,
    layout.reduction_axis,
    layout.column_major,
    arithmetic.divisor,
    arithmetic.summation_order,
    arithmetic.truncation,
    arithmetic.remainder,
    layout.off_by_one,
    layout.displaced,
    layout.late_binding,
    arithmetic.matrix_product,
    arithmetic.dot_product,
    arithmetic.precision,
    arithmetic.other_class,
    layout.empty,
)
_MAX_ELEMENTS = 10_000_000


def explain(difference: Difference, call: Call, got: Outcome, rules: Rules) -> Cause | None:
    if cause := effects.explain(difference, call, got, rules):
        return cause
    evidence = Evidence.gather(difference, call.case.args)
    if evidence is None or evidence.expected.size > _MAX_ELEMENTS:
        return None
    with warnings.catch_warnings(action="ignore"):
        return next((cause for test in _ON_NUMBERS if (cause := test(evidence))), None)
