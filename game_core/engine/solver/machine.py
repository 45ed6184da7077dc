"""How the search is compiled, and the processor instructions that numba has no name for."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# The search allocates nothing, so counting references to its arrays would be pure cost.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_STEP_OPTIONS: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}

# numba's cache notices edits only to an entry point's own file. Naming each entry point after the
# steps and constants compiled into it keeps old machine code from outliving its source.
_steps_digest = sha256()


def step(function: Function) -> Function:
    """A part of the search. It is compiled into its caller, and cannot be called from Python."""
    code = function.__code__
    numbers = [value for value in function.__globals__.values() if isinstance(value, int)]
    _steps_digest.update(repr((code.co_code, code.co_consts, code.co_names, numbers)).encode())
    return cast(Function, njit(**_STEP_OPTIONS)(function))


def entry_point(signature: str) -> Callable[[Function], Function]:
    """Compile on import, keep the code on disk, and let other threads run during a call."""

    def compile_now(function: Function) -> Function:
        function.__qualname__ = f"v{_steps_digest.hexdigest()[:8]}.{function.__name__}"
        return cast(Function, njit(signature, cache=True, nogil=True, **_OPTIONS)(function))

    return compile_now


def _count_bits(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


def _bit_length(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), emit


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address, flag = builder.gep(start, [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        instruction = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        to_read, into_every_cache, as_data = flag(0), flag(3), flag(1)
        builder.call(instruction, [address, to_read, into_every_cache, as_data])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


count_bits = cast(Callable[[int], int], intrinsic(_count_bits))
bit_length = cast(Callable[[int], int], intrinsic(_bit_length))
prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))
