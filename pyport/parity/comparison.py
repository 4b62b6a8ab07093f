"""The verdict on one call."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from pyport.parity.difference import Difference, Findings
from pyport.parity.explain import Cause, explain
from pyport.parity.literal import brief
from pyport.parity.msource import Signature
from pyport.parity.outcome import Call, Failure, Outcome, Trouble
from pyport.parity.rules import Rules
from pyport.parity.stream import draws_between
from pyport.parity.values import Opaque, char, leaves

UNSHARED = (
    "it draws from a random stream that Python cannot share (randn, rande, randg, randp or "
    "rand('seed', ...)). Pass the random numbers in as an argument"
)


class Verdict(StrEnum):
    IDENTICAL = "identical"
    CLOSE = "close"
    DIFFERS = "differs"
    MISSING = "missing"
    NOT_COMPARED = "not compared"


@dataclass(eq=False)
class Comparison:
    """Judges on creation. `reason` says why, when the call could not be compared."""

    signature: Signature
    rules: Rules
    call: Call
    got: Outcome
    findings: Findings = field(init=False, default_factory=Findings)
    verdict: Verdict = field(init=False)
    reason: str = field(init=False, default="")

    def __post_init__(self) -> None:
        expected, got = self.call.expected, self.got
        if got.failure and got.failure.kind is Trouble.UNWRITTEN:
            self.verdict = Verdict.MISSING
            return
        if reason := self._obstacle():
            self.verdict, self.reason = Verdict.NOT_COMPARED, reason
            return
        if expected.failure or got.failure:
            self._compare_failures()
        else:
            self._compare_outputs()
            self._compare_effects()
        if self.findings.differences:
            self.verdict = Verdict.DIFFERS
        else:
            self.verdict = Verdict.IDENTICAL if self.findings.same_bits else Verdict.CLOSE

    @property
    def both_raised(self) -> bool:
        return self.verdict is Verdict.IDENTICAL and self.got.failure is not None

    @cached_property
    def cause(self) -> Cause | None:
        """The likely cause of the first difference, if the numbers bear one out."""
        differences = self.findings.differences
        return explain(differences[0], self.call, self.got, self.rules) if differences else None

    def _obstacle(self) -> str:
        expected, got = self.call.expected, self.got
        if expected.failure and expected.failure.kind is not Trouble.RAISED:
            return expected.failure.message
        if got.failure and got.failure.kind is Trouble.UNANSWERED:
            return got.failure.message
        if expected.unshared:
            return UNSHARED
        for value in expected.outputs:
            for leaf in leaves(value):
                if isinstance(leaf, Opaque):
                    return f"it returns a value that cannot cross to Python: {leaf.description}"
        return ""

    def _compare_failures(self) -> None:
        expected, got = self.call.expected, self.got
        if got.is_fault:
            self._differ("error", "Python gave no answer", _told(expected), _told(got))
        elif not (expected.failure and got.failure):
            side = "Octave" if expected.failure else "Python"
            self._differ("error", f"only {side} raised one", _told(expected), _told(got))

    def _compare_outputs(self) -> None:
        expected, got = self.call.expected, self.got
        for k, both in enumerate(zip(expected.outputs, got.outputs, strict=False)):
            self.findings.add(self.signature.output_name(k), *both, self.rules, expected.noise)
        if len(got.outputs) < len(expected.outputs):
            names = ", ".join(map(self.signature.output_name, range(len(expected.outputs))))
            self.findings.differences.clear()
            self._differ(
                "outputs", "too few", f"{len(expected.outputs)}: {names}", len(got.outputs)
            )

    def _compare_effects(self) -> None:
        before, expected, got = self.call.case.state, self.call.expected, self.got
        for name in got.modified:
            self._differ(name, "the caller's argument", "leaves it alone", "modifies it")
        if expected.state is not None or got.state is not None:
            after = [before if side.state is None else side.state for side in (expected, got)]
            if not np.array_equal(after[0], after[1]):
                self._differ("rand", "the stream ends elsewhere", "", "")
        if self.rules.printed:
            texts = char(expected.printed or ""), char(got.printed or "")
            self.findings.add("printed", *texts, self.rules, None)

    def _differ(self, path: str, summary: str, octave: object, python: object) -> None:
        self.findings.differences.append(Difference(path, summary, str(octave), str(python)))

    def difference_lines(self, limit: int = 3) -> list[str]:
        """Describe the first few differences."""
        differences = self.findings.differences
        for difference in differences[:limit]:
            if not difference.octave:  # Counting draws is slow, so it waits until it is shown.
                difference.octave = _drew(self.call, self.call.expected)
                difference.python = _drew(self.call, self.got)
        lines = [line for difference in differences[:limit] for line in difference.lines()]
        return lines + [f"and {len(differences) - limit} more"] * (len(differences) > limit)


def _drew(call: Call, outcome: Outcome) -> str:
    count = draws_between(call.case.state, outcome.state)
    return "seeds it anew" if count is None else f"draws {count:,.10g} number{'s' * (count != 1)}"


def _told(outcome: Outcome) -> str:
    failure: Failure | None = outcome.failure
    if failure is None:
        return "returns " + (", ".join(map(brief, outcome.outputs)) or "nothing")
    return failure.message[:500] + f"   ({short_path(failure.where)})" * bool(failure.where)


def short_path(location: str) -> str:
    """Return a path relative to the current folder, if it lies below it."""
    return location.removeprefix(os.getcwd().rstrip("/") + "/")
