"""Vectors of 16 numbers that kernels treat as one, with Python's own operators.

numba vectorizes only simple loops, and drops to scalar code without a word. A value of this type
is an LLVM vector, which becomes AVX-512, AVX2, NEON or plain code as the processor allows.

A number beside a vector stands for 16 copies of itself, in the vector's type, so integer arithmetic
is always unsigned and wraps. A comparison gives a mask: an integer with one bit for each lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from sketchbias.jit.compile import step

LANES = 16
Lanes = Any  # exists inside kernels only

_INT32 = ir.IntType(32)
_MASK = ir.VectorType(ir.IntType(1), LANES)


class _LanesType(types.Type):
    def __init__(self, dtype: types.Number) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _widen(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if isinstance(kind, _LanesType):
        return value
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    one = builder.insert_element(empty, context.cast(builder, value, kind, lanes.dtype), _INT32(0))
    return builder.shuffle_vector(one, empty, ir.Constant(ir.VectorType(_INT32, LANES), None))


def _define(function: Callable, on_integers: Any, on_reals: Any, compares: bool = False) -> None:
    """Give a binary operator its meaning on vectors: one IR instruction for each element type."""

    def vector_type(*operands: Any) -> _LanesType | None:
        vectors = {kind for kind in operands if isinstance(kind, _LanesType)}
        return vectors.pop() if len(vectors) == 1 else None

    def result_type(left: Any, right: Any) -> Any:
        lanes = vector_type(left, right)
        return types.uint32 if lanes and compares else lanes

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = vector_type(*signature.args)
        assert lanes is not None
        pairs = zip(values, signature.args, strict=True)
        operands = [_widen(context, builder, value, kind, lanes) for value, kind in pairs]
        instruction = on_reals if isinstance(lanes.dtype, types.Float) else on_integers
        result = instruction(builder, *operands)
        if compares:
            return builder.zext(builder.bitcast(result, ir.IntType(LANES)), _INT32)
        return result

    type_callable(function)(lambda context: result_type)
    lower_builtin(function, _LanesType, _LanesType)(emit)
    lower_builtin(function, _LanesType, types.Number)(emit)
    lower_builtin(function, types.Number, _LanesType)(emit)


_IR = ir.IRBuilder
for _name, _on_integers, _on_reals in [
    ("add", _IR.add, _IR.fadd),
    ("sub", _IR.sub, _IR.fsub),
    ("mul", _IR.mul, _IR.fmul),
    ("and", _IR.and_, None),
    ("or", _IR.or_, None),
    ("xor", _IR.xor, None),
    ("lshift", _IR.shl, None),
    ("rshift", _IR.lshr, None),
]:
    _define(getattr(operator, f"__{_name}__"), _on_integers, _on_reals)
    _define(getattr(operator, f"__i{_name}__"), _on_integers, _on_reals)
_define(min, lambda ir_, a, b: ir_.select(ir_.icmp_unsigned("<", a, b), a, b), None)
_define(max, lambda ir_, a, b: ir_.select(ir_.icmp_unsigned(">", a, b), a, b), None)
_define(operator.eq, lambda ir_, a, b: ir_.icmp_unsigned("==", a, b), None, compares=True)
_define(operator.le, lambda ir_, a, b: ir_.icmp_unsigned("<=", a, b), None, compares=True)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vector = context.get_value_type(_LanesType(kind.dtype))
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _flags(builder: Any, mask: Any) -> Any:
    return builder.bitcast(builder.trunc(mask, ir.IntType(LANES)), _MASK)


def _call(builder: Any, name: str, result: Any, operands: list[Any]) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


@intrinsic
def splat(typer: Any, number: Any) -> Any:
    """A number in every lane: as float32 if it is real, else as uint64."""
    lanes = _LanesType(types.float32 if isinstance(number, types.Float) else types.uint64)
    return lanes(number), lambda c, b, _, args: _widen(c, b, args[0], number, lanes)


@intrinsic
def load(typer: Any, array: Any, index: Any) -> Any:
    """array[index : index + LANES], which must lie within a contiguous array."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return _LanesType(array.dtype)(array, types.intp), emit


@intrinsic
def load_part(typer: Any, array: Any, index: Any, mask: Any) -> Any:
    """Like `load` on a uint64 array, but reads only the lanes that the mask names."""
    lanes = _LanesType(types.uint64)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = context.get_value_type(lanes)
        source = _address(context, builder, array, *args[:2])
        operands = [source, _INT32(8), _flags(builder, args[2]), ir.Constant(vector, None)]
        return _call(builder, f"llvm.masked.load.v{LANES}i64.p0", vector, operands)

    return lanes(array, types.intp, types.uint32), emit


@intrinsic
def store(typer: Any, array: Any, index: Any, lanes: Any) -> Any:
    """array[index : index + LANES] = lanes, which must lie within a contiguous array."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.none(array, types.intp, _LanesType(array.dtype)), emit


@intrinsic
def keep(typer: Any, mask: Any, lanes: Any) -> Any:
    """The lanes that the mask names, and zero in the others."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.select(_flags(builder, args[0]), args[1], ir.Constant(args[1].type, None))

    return lanes(types.uint32, lanes), emit


@intrinsic
def append(typer: Any, array: Any, index: Any, mask: Any, lanes: Any) -> Any:
    """Pack the lanes that the mask names into a uint64 array at `index`; return the next index."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        target = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        operands = [args[3], target, _flags(builder, args[2])]
        _call(builder, f"llvm.masked.compressstore.v{LANES}i64", ir.VoidType(), operands)
        return builder.add(args[1], builder.zext(builder.ctpop(args[2]), args[1].type))

    return types.intp(array, types.intp, types.uint32, _LanesType(types.uint64)), emit


@intrinsic
def to_real(typer: Any, lanes: Any) -> Any:
    """Integers below 2**31 as float32."""
    reals = _LanesType(types.float32)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        narrow = builder.trunc(args[0], ir.VectorType(_INT32, LANES))
        return builder.sitofp(narrow, context.get_value_type(reals))

    return reals(lanes), emit


@intrinsic
def prefetch(typer: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] from memory, for use a little later."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        target = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [target, *map(_INT32, (0, 3, 1))])

    return types.none(array, types.intp), emit


@step
def scratch_rows(count: int) -> np.ndarray:
    """Room for `count` vectors, aligned so that none straddles a cache line."""
    room = np.empty((count + 1) * LANES, np.uint64)
    return room[-np.int64(room.ctypes.data) % 64 // 8 :]
