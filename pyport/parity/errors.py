"""What the harness raises."""


class OctaveError(RuntimeError):
    """The Octave code raised an error."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.identifier = identifier


class OctaveFault(OSError):
    """Octave gave no answer: it is missing, died, ran out of time or could not parse a file."""


class PortFault(OSError):
    """The port could not be loaded."""


class RecordingError(ValueError):
    """A recording is damaged, stale or of an unknown format."""
