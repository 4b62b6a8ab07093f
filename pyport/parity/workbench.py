"""What the commands share: a reference in Octave, a port in its own process, and the settings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyport.parity import stream
from pyport.parity.again import Again
from pyport.parity.arguments import ranks_of
from pyport.parity.bridge import Bridge
from pyport.parity.errors import OctaveError
from pyport.parity.msource import NAME, Signature, statements
from pyport.parity.outcome import Call
from pyport.parity.reference import DEFAULT_TIMEOUT, FUNCTION_NAME, Reference
from pyport.parity.replay import Oracle, replay
from pyport.parity.report import FunctionReport
from pyport.parity.run import Run
from pyport.parity.runner import Job
from pyport.parity.sides import PortProcess
from pyport.parity.values import char, is_cell
from pyport.parity.worker import Binding

_CALL = re.compile(
    rf"(?:(?P<outputs>\[[\w\s,~]*\]|{NAME})\s*=\s*)?(?P<name>{FUNCTION_NAME.pattern})\s*"
    r"(?:\((?P<args>.*)\))?",
    re.DOTALL,
)
_STRING = re.compile(r"'([^'\n]+)'|\"([^\"\n]+)\"")


@dataclass(frozen=True)
class Settings:
    """`fallback` supplies the .m files that `folders` lack; `options` say all this to a command.

    `default_data` serves when the user named no `data`. `overrides` outrank the port's own
    declarations. `work_variable`, if any, is set for the port to the working folder.
    """

    folders: Sequence[Path]
    port: str
    fallback: Path | None = None
    data: Path | None = None
    default_data: Path | None = None
    seed: int = stream.DEFAULT_SEED
    timeout: float = DEFAULT_TIMEOUT
    overrides: Mapping[str, Any] = field(default_factory=dict)
    options: Sequence[str] = ()
    command: str | None = None
    work_variable: str | None = None

    @property
    def data_used(self) -> Path | None:
        return self.data or self.default_data

    @property
    def all_folders(self) -> list[Path]:
        unique: dict[Path, Path] = {}
        for folder in filter(None, [*self.folders, self.fallback]):
            unique.setdefault(folder.resolve(), folder)
        return list(unique.values())

    def start_port(self, work: Path, **environment: str) -> PortProcess:
        if self.work_variable:
            environment[self.work_variable] = str(work)
        return PortProcess(self.port, work, environment)


@dataclass
class Judge:
    """Holds a port to calls that Octave has answered, now or in a recording."""

    settings: Settings
    port: PortProcess
    oracle: Oracle
    octave_version: str

    def bind(self, name: str) -> Binding:
        binding = self.port.bind(name, self.settings.timeout)
        return replace(binding, rules=binding.rules.updated(self.settings.overrides))

    def report(
        self,
        signature: Signature,
        location: str,
        calls: Sequence[Call],
        ranks: Sequence[int] | None = None,
    ) -> FunctionReport:
        binding, settings = self.bind(signature.name), self.settings
        ranks = ranks_of([call.case.args for call in calls]) if ranks is None else ranks
        job = Job(signature, binding.rules, calls, ranks)
        runs = binding.location and not binding.rules.skip
        return FunctionReport(
            signature.name,
            location,
            binding.location,
            self.octave_version,
            binding.rules,
            replay(job, self.port, self.oracle) if runs else [],
            len(calls),
            Again(settings.options, settings.seed, settings.command),
        )


@dataclass
class Workbench:
    settings: Settings
    reference: Reference
    judge: Judge

    def example(self, expression: str) -> tuple[Signature, Call]:
        """Evaluate the arguments of `f(...)` or `[a, b] = f(...)`, and make the call in Octave."""
        name, arguments, nargout = parse_call(expression)
        reference, state = self.reference, stream.seeded(self.settings.seed)
        reference.refresh()
        for quoted in _STRING.findall(arguments):
            reference.stage.bring("".join(quoted))
        signature = reference.signature(name)
        try:
            args = reference.value("__pyport_evaluate__", char(arguments), state=state)
        except OctaveError as error:
            said = " ".join(error.message.replace("as_cell ", name).split())
            raise ValueError(f"Octave cannot evaluate the arguments of {name}: {said}") from None
        assert is_cell(args)
        printed = self.judge.bind(name).rules.printed
        (call,) = reference.calls(signature, [tuple(args.flat)], state, nargout, printed=printed)
        return signature, call

    def report(
        self, signature: Signature, calls: Sequence[Call], ranks: Sequence[int] | None = None
    ) -> FunctionReport:
        return self.judge.report(signature, self.reference.location(signature.name), calls, ranks)

    def as_run(self, report: FunctionReport) -> Run:
        """Return the run of one function, with the files that it takes from the fallback."""
        stage, fallback = self.reference.stage, self.settings.fallback
        source = stage.source(report.name)
        used = stage.used_by(source) if source and fallback in self.settings.all_folders[1:] else []
        borrowed = [
            file.path.name for file in used if file.path.parent == fallback and file.signature
        ]
        return Run([report], report.octave_version, borrowed=borrowed, data=self.settings.data_used)


@contextmanager
def open_workbench(
    settings: Settings, inside: str = "", bridge: Bridge | None = None
) -> Iterator[Workbench]:
    """Start Octave and the port side by side, and end both however the block ends.

    A `bridge` that is given saves Octave's start, and stays open.
    """
    with ExitStack() as stack:
        if bridge is None:
            bridge = Bridge()
            stack.callback(bridge.close)
        reference = Reference(
            bridge,
            settings.all_folders,
            settings.data_used,
            settings.timeout,
            inside,
        )
        stack.callback(lambda: reference.stage.remove())
        port = stack.enter_context(settings.start_port(reference.stage.work))
        yield Workbench(settings, reference, Judge(settings, port, reference, reference.version))


def parse_call(expression: str) -> tuple[str, str, int | None]:
    """Return the function's name, the text of its arguments, and the outputs asked for, if said."""
    found = list(statements(expression))
    match = _CALL.fullmatch(found[0].code) if len(found) == 1 else None
    depth, balanced = 0, True
    for character in match["args"] or "" if match else "":
        depth += (character in "([{") - (character in ")]}")
        balanced &= depth >= 0
    if not match or depth or not balanced:
        raise ValueError(
            f'{expression!r} is not one call of a function, such as "linearKernel([1 2], [3 4])"'
        )
    start, end = (found[0].start + at for at in match.span("args"))
    outputs = match["outputs"] and len(re.findall(r"[\w~]+", match["outputs"]))
    return match["name"], expression[start:end] if match["args"] else "", outputs or None
