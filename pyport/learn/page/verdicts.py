"""A row of the page's table of verdicts, from either kind of report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pyport.learn.pipeline_report import PipelineReport
from pyport.parity import FunctionReport, Verdict


@dataclass(frozen=True)
class Entry:
    """`names` are its .m files. `message` is the harness's own text, if it has more to say."""

    names: Sequence[str]
    verdict: Verdict
    count: int
    worst: str
    message: str
    result: str = ""
    octave_seconds: float | None = None
    python_seconds: float | None = None


def function_entry(
    report: FunctionReport, octave_seconds: float | None = None, python_seconds: float | None = None
) -> Entry:
    quiet = report.verdict is Verdict.IDENTICAL and not report.notes
    return Entry(
        [report.name],
        report.verdict,
        len(report.comparisons),
        report.worst if report.error or report.verdict is Verdict.CLOSE else "",
        "" if quiet else str(report),
        octave_seconds=octave_seconds,
        python_seconds=python_seconds,
    )


def pipeline_entry(report: PipelineReport, names: Sequence[str]) -> Entry:
    close = report.verdict is Verdict.CLOSE
    return Entry(
        names,
        report.verdict,
        len(report.findings),
        f"{math.ceil(report.worst_ulps):,} ulps" if close else "",
        "\n".join(report.lines()),
        " vs ".join(dict.fromkeys(report.results)),
        report.octave["seconds"],
        report.python["seconds"],
    )
