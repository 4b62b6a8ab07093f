"""The child process that holds a port. `PortProcess` starts it and sends it tasks."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from pyport.parity.arguments import hints_of
from pyport.parity.handles import Ask
from pyport.parity.outcome import Case, Outcome
from pyport.parity.port import Port, location
from pyport.parity.rules import Rules
from pyport.parity.runner import Job, Runner

ITEM, ASK, DONE, FAILED = "item", "ask", "done", "failed"
Task = Callable[[Port, Any, Ask], Iterator[Any]]


@dataclass(frozen=True)
class Binding:
    """`location` is None if the port lacks the function. `hints` are its annotations."""

    location: str | None
    rules: Rules
    hints: Sequence[str] = ()


def bind(port: Port, name: str, ask: Ask) -> Iterator[Binding]:
    function = port.find(name)
    if function is None:
        yield Binding(None, port.rules(name))
    else:
        yield Binding(location(function), port.rules(name), hints_of(function))


def run(port: Port, job: Job, ask: Ask) -> Iterator[Outcome]:
    function = port.find(job.signature.name)
    assert function
    yield from Runner(function, job, ask, port.find)


def main(descriptor: int) -> None:
    parent: Connection[Any, Any] = Connection(descriptor)
    _end_with_parent()
    sys.dont_write_bytecode = True  # A port often sits in the user's .m folder.

    def ask(case: Case) -> Outcome:
        parent.send((ASK, case))
        outcome: Outcome = parent.recv()
        return outcome

    try:
        spec, home, work = parent.recv()
        os.chdir(work)
        port = Port(spec, home)
        while True:
            parent.send((DONE, None))
            task, argument = parent.recv()
            for item in task(port, argument, ask):
                parent.send((ITEM, item))
    except (OSError, ValueError, TypeError) as error:
        parent.send((FAILED, str(error)))


def _end_with_parent() -> None:
    """Standard input closes when the parent dies. The port itself gets an empty one."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
