"""Compile loops with numba, which is imported only when one of them is first called."""

import functools
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


class Compiled(Generic[P, R]):
    """A function that compiles on first use. It may call other compiled functions by name.

    Return only numbers and plain tuples. numba runs Python code to make an array or a named tuple,
    and crashes there if Ctrl-C was pressed during the call.
    """

    def __init__(self, function: Callable[P, R], *, inline: bool = True, **options: bool) -> None:
        self._inline = inline
        functools.update_wrapper(self, function)
        self._function: Any = function
        self._options = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True, **options}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R = self._dispatcher(*args, **kwargs)
        return result

    @property
    def _numba_type_(self) -> Any:
        """Let numba see a dispatcher when compiled code calls this function."""
        return self._callee._numba_type_

    @functools.cached_property
    def _callee(self) -> Any:
        """The version that is built into compiled callers, and cached as part of them."""
        import numba

        return numba.njit(
            self._function, no_cpython_wrapper=True, forceinline=self._inline, **self._options
        )

    @functools.cached_property
    def _uncompiled(self) -> Callable[P, R]:
        # Compiled arithmetic wraps and overflows in silence.
        return np.errstate(all="ignore")(self._function)  # type: ignore[no-any-return]

    @functools.cached_property
    def _dispatcher(self) -> Any:
        """The version that Python calls."""
        function = self._function
        if JIT_DISABLED:
            return self._uncompiled

        import numba

        # numba keys its cache on the function's name and own file, so it would miss an edit to a
        # callee in another file.
        renamed = FunctionType(
            function.__code__,
            function.__globals__,
            None,
            function.__defaults__,
            function.__closure__,
        )
        sources = b"".join(Path(file).read_bytes() for file in sorted(self._source_files()))
        renamed.__qualname__ = f"{function.__qualname__}_{zlib.crc32(sources):08x}"
        njit = functools.partial(numba.njit, renamed, **self._options)
        try:
            # Beside the source, or in the user's cache folder if the install is read-only.
            return njit(cache=True)
        except RuntimeError:  # neither can be written
            return njit()

    def _source_files(self) -> set[str]:
        code = self._function.__code__
        named = (self._function.__globals__.get(name) for name in code.co_names)
        callees = (value for value in named if isinstance(value, Compiled) and value is not self)
        return {code.co_filename}.union(*(callee._source_files() for callee in callees))


class _CompiledIfWorthIt(Compiled[P, R]):
    """Runs as plain Python until the work done so would have paid for loading numba."""

    values_left = 30_000  # shared by all such functions: about a tenth of a second

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if _CompiledIfWorthIt.values_left >= 0:
            values = sum(arg.size for arg in args if isinstance(arg, np.ndarray))
            _CompiledIfWorthIt.values_left -= values
            if _CompiledIfWorthIt.values_left >= 0:
                return self._uncompiled(*args, **kwargs)
        result: R = self._dispatcher(*args, **kwargs)
        return result


def jit(function: Callable[P, R]) -> Compiled[P, R]:
    """Compile, with IEEE arithmetic in the order written, a single pass over some arrays."""
    return _CompiledIfWorthIt(function)


def jit_in_place(function: Callable[P, R]) -> Compiled[P, R]:
    """Compile on first use a function that makes no array.

    It then counts no references, which otherwise costs more than a short function's own work.
    """
    return Compiled(function, _nrt=False)


def jit_apart(function: Callable[P, R]) -> Compiled[P, R]:
    """Like `jit_in_place`, for a long function that would be slow to compile into each caller."""
    return Compiled(function, inline=False, _nrt=False)
