"""Finding a difference from one example call, and shrinking it."""

from pyport.parity.fuzz.search import fuzz

__all__ = ["fuzz"]
