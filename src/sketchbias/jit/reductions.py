"""From a vector of integers to one number, in log2(LANES) steps where a loop would take LANES."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from sketchbias.jit.lanes import LANES


@intrinsic
def least_lane(typer: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type.element, [args[0].type])
        name = f"llvm.vector.reduce.umin.v{LANES}i64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return lanes.dtype(lanes), emit
