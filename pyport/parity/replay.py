"""Holding a port to calls that Octave has answered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from pyport.parity.comparison import Comparison, Verdict
from pyport.parity.msource import Signature
from pyport.parity.outcome import Call, Case, Outcome
from pyport.parity.runner import Job
from pyport.parity.sides import PythonSide


class Oracle(Protocol):
    """Answers what comes up during a replay: a live Octave, or a recording."""

    timeout: float

    def ask(self, case: Case) -> Outcome: ...

    def measure_noise(self, signature: Signature, calls: Sequence[Call]) -> None: ...


def replay(job: Job, side: PythonSide, oracle: Oracle) -> list[Comparison]:
    """Return a comparison for each of the job's calls."""
    job.rules.check_names(job.signature)
    # Where Octave gave no answer there is nothing to compare, and the port might hang too.
    answered = [k for k, call in enumerate(job.calls) if not call.expected.is_fault]
    written = job.written and [job.written[k] for k in answered]
    wanted = replace(job, calls=[job.calls[k] for k in answered], written=written)
    outcomes = dict(zip(answered, side.run(wanted, oracle.ask, oracle.timeout), strict=True))
    comparisons = [
        Comparison(job.signature, job.rules, call, outcomes.get(k) or Outcome())
        for k, call in enumerate(job.calls)
    ]
    doubtful = {k: c for k, c in enumerate(comparisons) if _may_be_noise(c)}
    oracle.measure_noise(job.signature, [comparison.call for comparison in doubtful.values()])
    for k, comparison in doubtful.items():
        comparisons[k] = replace(comparison)
    return comparisons


def _may_be_noise(comparison: Comparison) -> bool:
    findings = comparison.findings
    return (
        comparison.verdict is Verdict.DIFFERS
        and not comparison.rules.has_tolerance
        and 0 < findings.ulps < float("inf")
        and all(difference.wrong is not None for difference in findings.differences)
    )
