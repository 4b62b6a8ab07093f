"""Following same-named variables on both sides to the first that parts."""

from pyport.parity.trace.command import trace

__all__ = ["trace"]
