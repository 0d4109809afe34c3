"""A hint to the processor, for loops that visit memory in an order that it cannot foresee."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from svm_widgets.compiled.jit import intrinsic


@intrinsic
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Start loading array.flat[position] into the cache. A position past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        reading, into_all_caches, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, reading, into_all_caches, as_data])

    return types.none(array, types.intp), generate
