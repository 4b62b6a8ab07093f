"""`pyport learn`."""

from pathlib import Path
from typing import Annotated

import typer

from pyport.cli import options


def learn(
    what: Annotated[
        str | None, typer.Argument(metavar="[NAME|start|check]", show_default=False)
    ] = None,
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", show_default=False)] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="With check: run again whenever a file is saved.")
    ] = False,
    timeout: options.Timeout = 30,
    as_json: options.Json = False,
) -> None:
    """Learn to port, from lessons and exercises that run on both sides.

    \b
    pyport learn             List the lessons.
    pyport learn NAME        Run one.
    pyport learn start DIR   Write the exercises. It never overwrites a file.
    pyport learn check DIR   Show your progress, and why the first failure fails.
    """
    from pyport.cli import learn_exercises, learn_lessons

    if watch and (what != "check" or as_json):
        raise ValueError("--watch goes with `pyport learn check DIR`, and not with --json")
    if what == "start":
        if folder is None:
            raise ValueError("name a folder for the exercises: pyport learn start DIR")
        learn_exercises.start(folder, as_json=as_json)
    elif what == "check" and watch:
        learn_exercises.watch(folder or Path(), timeout)
    elif what == "check":
        learn_exercises.check(folder or Path(), timeout, as_json=as_json)
    elif folder is not None:
        raise ValueError(f"only start and check take a folder, and {what!r} is neither")
    elif what is None:
        learn_lessons.list_all(as_json=as_json)
    else:
        learn_lessons.run(what, timeout, as_json=as_json)
