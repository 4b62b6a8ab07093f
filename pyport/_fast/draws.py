"""Draws from rand's stream in compiled code.

numba takes a NumPy Generator too, but runs Python code to unpack it, and crashes if Ctrl-C comes
just then. So the generator is passed as two addresses.
"""

import ctypes
import functools
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeAlias

import numpy as np

from pyport._fast.jit import JIT_DISABLED, Compiled, P, R

Stream: TypeAlias = tuple[int, int]  # of the C function next_double, and of its state


@contextmanager
def global_stream() -> Iterator[Stream]:
    """Lend NumPy's global generator, and keep other threads off it meanwhile."""
    generator = np.random.mtrand.get_bit_generator()
    interface = generator.ctypes
    # Uncompiled code may be traced, and a tracer that reads the state would wait for ever.
    with nullcontext() if JIT_DISABLED else generator.lock:
        yield (
            ctypes.cast(interface.next_double, ctypes.c_void_p).value or 0,
            interface.state_address,
        )


class _Draw(Compiled[P, R]):
    @functools.cached_property
    def _callee(self) -> Any:
        from llvmlite import ir
        from numba import extending, float64, njit

        def emit(_context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            function, state = (builder.extract_value(operands[0], k) for k in (0, 1))
            prototype = ir.FunctionType(ir.DoubleType(), [state.type])
            return builder.call(builder.inttoptr(function, prototype.as_pointer()), [state])

        call = extending.intrinsic(lambda _context, stream: (float64(stream), emit))
        return njit(lambda stream: call(stream))


@_Draw
def rand(stream: Stream) -> float:
    """Return the next uniform number."""
    function, state = stream
    return float(ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)(function)(state))
