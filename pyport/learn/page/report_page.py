"""The page of `pyport report`, from a survey."""

from pathlib import Path

import pyport
from pyport import pipelines
from pyport._compat.bundled import DATASETS, OCTAVE_REF
from pyport.learn.page.listing import highlighted
from pyport.learn.page.mail import journey
from pyport.learn.page.plots import all_plots
from pyport.learn.page.prose import departures, with_code
from pyport.learn.page.render import write_page
from pyport.learn.page.sources import shown_path, side_by_side
from pyport.learn.page.survey import Survey
from pyport.learn.page.verdicts import function_entry, pipeline_entry
from pyport.parity.port import location

_SCRIPTS = {"train_test": ("train", "test")}


def write_report_page(path: Path, survey: Survey) -> None:
    functions = [
        function_entry(timed.result, timed.octave_seconds, timed.python_seconds)
        for timed in survey.functions
    ]
    whole_runs = [
        pipeline_entry(report, _SCRIPTS.get(name, [name]))
        for name, report in survey.pipelines.items()
    ]
    names = [name for entry in functions + whole_runs for name in entry.names]
    sources = {
        name: side_by_side(
            name,
            survey.m_files[name],
            location(getattr(pyport if name in pyport.__all__ else pipelines, name)),
        )
        for name in names
        if name in survey.m_files
    }
    (mails,) = (timed.result for timed in survey.functions if timed.result.name == "processEmail")
    folders = dict.fromkeys(filter(None, (report.folder for report in survey.pipelines.values())))
    write_page(
        path,
        "report.html",
        [
            ("Reference", shown_path(survey.reference or OCTAVE_REF)),
            ("Data", ", ".join("bundled" if f == DATASETS else shown_path(f) for f in folders)),
            ("Seed", survey.seed),
            ("Octave", survey.octave_version),
        ],
        survey=survey,
        entries=functions + whole_runs,
        functions=functions,
        whole_runs=whole_runs,
        sources=sources,
        journey=journey(survey.folder, mails.expected),
        plots=all_plots(survey.pipelines, survey.folder),
        departures=departures(),
        highlighted=highlighted,
        with_code=with_code,
    )
