"""Lanes of 32 bits, which take half the work of 64-bit ones."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sketchbias.jit.lanes import _address, _call, _flags, _LanesType

_NARROW = _LanesType(types.uint32)


@intrinsic
def narrow(typer: Any, lanes: Any) -> Any:
    """The low half of each 64-bit lane."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.trunc(args[0], context.get_value_type(_NARROW))

    return _NARROW(lanes), emit


@intrinsic
def pack(typer: Any, array: Any, index: Any, mask: Any, lanes: Any) -> Any:
    """Like `append`, for a uint32 array. It is faster since it overwrites a whole vector."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kind = args[3].type
        operands = [args[3], _flags(builder, args[2]), ir.Constant(kind, None)]
        packed = _call(
            builder, f"llvm.experimental.vector.compress.v{kind.count}i32", kind, operands
        )
        builder.store(packed, _address(context, builder, array, *args[:2]), align=1)
        return builder.add(args[1], builder.zext(builder.ctpop(args[2]), args[1].type))

    return types.intp(array, types.intp, types.uint32, _NARROW), emit
