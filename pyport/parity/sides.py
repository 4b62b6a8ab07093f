"""The Python side of a comparison: a function in this process, or a port in its own."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import psutil

from pyport.parity import worker
from pyport.parity.deadline import Overdue, deadline
from pyport.parity.errors import PortFault
from pyport.parity.handles import Ask, Function
from pyport.parity.outcome import MAX_FAULTS, Outcome, fault
from pyport.parity.runner import Job, Runner

_IMPORT_SECONDS = 20  # The least time allowed: a short --timeout is meant for calls.
# NumPy's global generator and sys.stdout are one for all threads.
GLOBALS = threading.RLock()


class PythonSide(Protocol):
    def run(self, job: Job, ask: Ask, timeout: float) -> list[Outcome]: ...


def _timed_out(timeout: float) -> str:
    return f"the port timed out: no answer within {timeout:g} s"


def _run_all(job: Job, attempt: Callable[[Job], Iterator[Outcome]]) -> list[Outcome]:
    """Collect outcomes, starting again after each case that ends an attempt with PortFault."""
    outcomes: list[Outcome] = []
    for _ in range(MAX_FAULTS):
        done = len(outcomes)
        if done == len(job.calls):
            break
        written = job.written and job.written[done:]
        try:
            for outcome in attempt(replace(job, calls=job.calls[done:], written=written)):
                outcomes.append(outcome)
        except _NoAnswer as reason:
            outcomes.append(fault(str(reason)))
    skipped = fault(f"not run, after {MAX_FAULTS} faults in the port")
    return outcomes + [skipped] * (len(job.calls) - len(outcomes))


class _NoAnswer(PortFault):
    """The port hung or died."""


@dataclass
class LocalFunction:
    function: Function

    def run(self, job: Job, ask: Ask, timeout: float) -> list[Outcome]:
        def attempt(rest: Job) -> Iterator[Outcome]:
            try:
                with deadline(timeout) as extend:
                    for outcome in Runner(self.function, rest, ask, lambda _: None):
                        yield outcome
                        extend()
            except Overdue:
                raise _NoAnswer(_timed_out(timeout)) from None

        with GLOBALS:
            users_state = np.random.get_state()
            try:
                return _run_all(job, attempt)
            finally:
                np.random.set_state(users_state)


class PortProcess:
    """A port in a child process, so that nothing it does can hang, end or garble the command."""

    def __init__(self, spec: str, work: Path, environment: Mapping[str, str] | None = None) -> None:
        self._spec, self._work, self._home = spec, work, Path.cwd()
        self._environment = os.environ | dict(environment or {})
        self._bindings: dict[str, worker.Binding] = {}
        self._start()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._child = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-c",
                    f"import {worker.__name__} as w; w.main({theirs.fileno()})",
                ],
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._connection: Connection[Any, Any] = Connection(ours.detach())
        self._connection.send((self._spec, self._home, self._work))
        self._loaded = False

    def bind(self, name: str, timeout: float) -> worker.Binding:
        """Return where the port defines `name`, and what it declares about it."""
        if name not in self._bindings:
            seconds = max(timeout, _IMPORT_SECONDS)
            (self._bindings[name],) = self.tasks(worker.bind, name, None, seconds)
        return self._bindings[name]

    def run(self, job: Job, ask: Ask, timeout: float) -> list[Outcome]:
        return _run_all(job, lambda rest: self.tasks(worker.run, rest, ask, timeout))

    def tasks(
        self, task: worker.Task, argument: Any, ask: Ask | None, timeout: float
    ) -> Iterator[Any]:
        """Run a generator in the child, allowing `timeout` seconds for each item."""
        if self._connection.closed:
            self._start()
        if not self._loaded:
            try:
                list(self._replies(None, max(timeout, _IMPORT_SECONDS)))
            except _NoAnswer as reason:
                raise PortFault(f"while importing {self._spec}, {reason}") from None
            self._loaded = True
        with suppress(ConnectionError):  # The replies will tell.
            self._connection.send((task, argument))
        return self._replies(ask, timeout)

    def _replies(self, ask: Ask | None, timeout: float) -> Iterator[Any]:
        ends = time.monotonic() + timeout
        try:
            while (left := ends - time.monotonic()) > 0 and self._connection.poll(min(left, 1e6)):
                kind, content = self._connection.recv()
                if kind == worker.DONE:
                    return
                if kind == worker.FAILED:
                    raise PortFault(content)
                if kind == worker.ASK and ask:
                    self._connection.send(ask(content))
                else:
                    yield content
                    ends = time.monotonic() + timeout
            reason = _timed_out(timeout)
        except (EOFError, ConnectionError):
            reason = f"the port's process ended, with status {self._child.wait()}"
        self.close()
        raise _NoAnswer(reason)

    def close(self) -> None:
        if self._child.poll() is None:
            with suppress(psutil.Error):
                for descendant in psutil.Process(self._child.pid).children(recursive=True):
                    descendant.kill()
            self._child.kill()
        self._child.communicate()
        self._child.stdin = None
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
