"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyport._compat.text import printable
from pyport.cli.output import console

SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that says how far the work is: by a spinner, or in a log by a rare line."""
    if sys.stderr.isatty():
        from rich.text import Text

        with console(stderr=True).status(Text(printable(first))) as status:
            yield lambda message: status.update(Text(printable(message)))
        return

    due = 0.0

    def log(message: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            print(printable(message), file=sys.stderr, flush=True)
            due = time.monotonic() + SECONDS_BETWEEN_LINES

    log(first)
    yield log
