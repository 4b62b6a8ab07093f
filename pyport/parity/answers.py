"""What Octave's handles returned, kept so that a port can call them where there is no Octave."""

from collections.abc import Sequence
from dataclasses import replace

from pyport.parity.handles import probe_cases
from pyport.parity.literal import brief
from pyport.parity.msource import Signature
from pyport.parity.outcome import Call, Case, Failure, Outcome, Trouble
from pyport.parity.reference import Reference
from pyport.parity.values import Handle, cell, char, digest, double, is_cell, leaves

MAX_ANSWERS = 100_000


def _key(case: Case, *, drew: bool) -> bytes:
    state = [case.state.reshape(1, -1)] if drew else []
    return digest(cell([*case.args, double(case.nargout), *state]))


class Answers:
    """An oracle that knows what it was told. With a `reference`, it asks that and remembers."""

    def __init__(self, timeout: float, reference: Reference | None = None) -> None:
        self.timeout = timeout
        self._reference = reference
        self.known: dict[bytes, Call] = {}

    def add(self, call: Call) -> None:
        if len(self.known) < MAX_ANSWERS and not call.expected.is_fault:
            self.known[_key(call.case, drew=call.expected.state is not None)] = call

    def ask(self, case: Case) -> Outcome:
        if self._reference:
            outcome = self._reference.ask(case)
            self.add(Call(case, outcome))
            return outcome
        for drew in (False, True):
            if call := self.known.get(_key(case, drew=drew)):
                return call.expected
        handle, *args = map(brief, case.args)
        message = (
            f"the port called {handle} with ({', '.join(args)}), which the recording has no answer "
            "for. Record again, with this port"
        )
        return Outcome(failure=Failure(Trouble.UNANSWERED, message))

    def measure_noise(self, signature: Signature, calls: Sequence[Call]) -> None:
        if self._reference:
            self._reference.measure_noise(signature, calls)

    def foresee(self, signature: Signature, calls: Sequence[Call]) -> None:
        """Learn now what a port that is not yet written is likely to need."""
        assert self._reference
        self.measure_noise(signature, calls)
        for call in calls:
            given = {
                digest(h) for arg in call.case.args for h in leaves(arg) if isinstance(h, Handle)
            }
            for value in call.expected.outputs:
                for handle in leaves(value):
                    if isinstance(handle, Handle) and digest(handle) not in given:
                        for cases in probe_cases(handle):
                            for case in cases:
                                self.ask(case)
        taking = [call.case for call in calls if any(isinstance(a, Handle) for a in call.case.args)]
        listening = [
            Case((char(signature.name), double(case.nargout), *case.args), 1, case.state)
            for case in taking
        ]
        for case, outcome in zip(
            taking,
            self._reference.run("__pyport_listen__", listening, like=signature.name),
            strict=True,
        ):
            for heard in filter(is_cell, outcome.outputs):
                for use in heard.flat:
                    position, args, outputs = use.flat
                    asked = (case.args[int(position.item()) - 1], *args.flat)
                    self.add(
                        Call(
                            replace(case, args=asked, nargout=outputs.size),
                            Outcome(tuple(outputs.flat)),
                        )
                    )
