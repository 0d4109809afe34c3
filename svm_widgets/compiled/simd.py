"""A Numba type for a few SIMD registers' worth of floats, and its arithmetic.

A loop over strips is vectorised by construction, where the compiler would give up on an argmax,
an exp, or a sum that should stay in registers. Strips support + - * / with each other and with
scalars. LLVM maps them to whichever vector instructions the processor has. Nothing here checks
bounds, so rows that are read by the strip are padded to a multiple of `PADDING`.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from svm_widgets.compiled.jit import inlined, intrinsic

# The processor that Numba compiles for, and keys its cache by, need not be this one.
_FEATURES = config.CPU_FEATURES  # type: ignore[attr-defined]
_FEATURES = binding.get_host_cpu_features().flatten() if _FEATURES is None else _FEATURES
# Four strips of running sums must fit in the registers, with room to spare.
STRIP_BYTES = 256 if "+avx512f" in _FEATURES.split(",") else 64
SIMD_WIDTH = STRIP_BYTES // 8
"""How many float64 values a strip holds. It holds twice as many float32 values."""
PADDING = 2 * SIMD_WIDTH
WIDE_BYTES = 256
"""A wide strip is for a loop with one running sum, which then fills as many registers as four."""

_FUSE = ("contract",)  # Allows a * b + c in one instruction, and no other liberty.


@inlined
def padded(length: int, multiple: int = PADDING) -> int:
    return -(-length // multiple) * multiple


def aligned(rows: int, columns: int, dtype: Any = np.float64) -> np.ndarray:
    """An empty matrix that starts on a cache line, so that no load straddles two."""
    size = rows * columns * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory.data))
    return np.ndarray((rows, columns), dtype, memory, -address % 64)


class Strip(types.Type):
    def __init__(self, dtype: Any, size: int = STRIP_BYTES) -> None:
        self.dtype = dtype
        self.lanes = 8 * size // dtype.bitwidth
        super().__init__(name=f"Strip({dtype} x {self.lanes})")


@register_model(Strip)
class _StripModel(models.PrimitiveModel):
    def __init__(self, manager: Any, strip: Strip) -> None:
        element = ir.FloatType() if strip.dtype.bitwidth == 32 else ir.DoubleType()
        super().__init__(manager, strip, ir.VectorType(element, strip.lanes))


def _filled(vector_type: Any, value: float) -> Any:
    return ir.Constant(vector_type, [value] * vector_type.count)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, strip: Strip) -> Any:
    if isinstance(kind, Strip):
        return value
    empty = ir.Constant(context.get_value_type(strip), ir.Undefined)
    scalar = context.cast(builder, value, kind, strip.dtype)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    mask = _filled(ir.VectorType(ir.IntType(32), strip.lanes), 0)
    return builder.shuffle_vector(first, empty, mask)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that applies `emit` to its arguments, with any scalars spread over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = (
            _as_vector(context, builder, value, kind, signature.return_type)
            for value, kind in zip(values, signature.args, strict=True)
        )
        return emit(builder, *vectors)

    return generate


def _register_operator(name: str, instruction: str) -> None:
    def typing(_: Any) -> Any:
        return lambda a, b: a if isinstance(a, Strip) else b if isinstance(b, Strip) else None

    generate = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FUSE))
    for function in (getattr(operator, name), getattr(operator, f"i{name}")):
        type_callable(function)(typing)
        for kinds in ((Strip, Strip), (Strip, types.Number), (types.Number, Strip)):
            lower_builtin(function, *kinds)(generate)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _register_operator(_name, _instruction)


def _call(builder: Any, name: str, result: Any, vector: Any, flags: tuple[str, ...] = ()) -> Any:
    bits = 32 if isinstance(vector.type.element, ir.FloatType) else 64
    name = f"llvm.{name}.v{vector.type.count}f{bits}"
    function = builder.module.declare_intrinsic(name, (), ir.FunctionType(result, [vector.type]))
    return builder.call(function, [vector], fastmath=flags)


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: int) -> Any:
    """A pointer to `lanes` values from matrix[row, column] on: the first three arguments."""
    kind = signature.args[0]
    if kind.layout != "C":
        raise TypeError("Strips are read from C-ordered matrices only.")
    row, column = (context.cast(builder, values[k], signature.args[k], types.intp) for k in (1, 2))
    matrix = cgutils.create_struct_proxy(kind)(context, builder, value=values[0])
    width = builder.extract_value(matrix.shape, 1)
    first = builder.gep(matrix.data, [builder.add(builder.mul(row, width), column)])
    vector_type = ir.VectorType(context.get_value_type(kind.dtype), lanes)
    return builder.bitcast(first, vector_type.as_pointer()), vector_type


def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes = signature.return_type.lanes
    pointer, vector_type = _address(context, builder, signature, values, lanes)
    return builder.load(pointer, align=1, typ=vector_type)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """The strip that starts at matrix[row, column]."""
    return Strip(matrix.dtype)(matrix, row, column), _read


@intrinsic
def load_wide(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    return Strip(matrix.dtype, WIDE_BYTES)(matrix, row, column), _read


def _writer(adds: bool) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[3]
        pointer, vector_type = _address(context, builder, signature, values, vector.type.count)
        if vector.type != vector_type:
            vector = builder.fpext(vector, vector_type)
        if adds:
            vector = builder.fadd(
                builder.load(pointer, align=1, typ=vector_type), vector, "", _FUSE
            )
        builder.store(vector, pointer, align=1)

    return generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, strip: Any) -> Any:
    """Write a strip from matrix[row, column] on. The matrix may have the wider type."""
    return types.none(matrix, row, column, strip), _writer(adds=False)


@intrinsic
def add_to(_: Any, matrix: Any, row: Any, column: Any, strip: Any) -> Any:
    """As `store`, but add to what is there."""
    return types.none(matrix, row, column, strip), _writer(adds=True)


@intrinsic
def transpose(_: Any, source: Any, rows: Any, column: Any, target: Any, top: Any, left: Any) -> Any:
    """target[top + j, left + i] = source[rows[i], column + j], for a tuple of four rows, j < 4."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(matrix: Any, *place: Any) -> Any:
            return _address(context, builder, types.none(matrix, types.intp, types.intp), place, 4)

        def interleave(a: Any, b: Any, half: int) -> Any:
            order = [half, half + 4, half + 1, half + 5]
            return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), 4)(order))

        lines = []
        for row in cgutils.unpack_tuple(builder, values[1]):
            pointer, vector_type = address(source, values[0], row, values[2])
            lines.append(builder.load(pointer, align=1, typ=vector_type))
        for _ in range(2):
            lines = [interleave(lines[k], lines[k + 2], half) for k in (0, 1) for half in (0, 2)]
        for j, line in enumerate(lines):
            row = builder.add(values[4], values[4].type(j))
            builder.store(line, address(target, values[3], row, values[5])[0], align=1)

    index = types.intp
    return types.none(source, rows, index, target, index, index), generate


@intrinsic
def item(_: Any, array: Any, index: Any) -> Any:
    """array[index] of C-ordered numbers, without Numba's allowance for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = cgutils.create_struct_proxy(array)(context, builder, value=values[0]).data
        return builder.load(builder.gep(data, [values[1]]))

    return (array.dtype(array, types.intp), generate) if array.layout == "C" else None


@intrinsic
def lanes_of(_: Any, like: Any) -> Any:
    """How many of this array's values a strip holds. Unlike `itemsize`, it is a constant."""
    lanes = Strip(like.dtype).lanes
    return types.intp(like), lambda context, *_: context.get_constant(types.intp, lanes)


@intrinsic
def spread(_: Any, value: Any, like: Any) -> Any:
    """A strip full of `value`, with the type of the array `like`."""
    strip = Strip(like.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_vector(context, builder, values[0], signature.args[0], strip)

    return strip(value, like), generate


@intrinsic
def lane_numbers(_: Any, like: Any) -> Any:
    """The strip 0, 1, 2, ..., with the type of the array `like`."""
    strip = Strip(like.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.Constant(context.get_value_type(strip), list(range(strip.lanes)))

    return strip(like), generate


def _if_greater(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then if a > b else otherwise`."""
    strip = a if isinstance(a, Strip) else b
    return strip(a, b, then, otherwise), _lanewise(_if_greater)


@intrinsic
def maximum(_: Any, strip: Any, other: Any) -> Any:
    return strip(strip, other), _lanewise(lambda builder, a, b: _if_greater(builder, a, b, a, b))


@intrinsic
def absolute(_: Any, strip: Any) -> Any:
    return strip(strip), _lanewise(lambda builder, a: _call(builder, "fabs", a.type, a))


@intrinsic
def largest(_: Any, strip: Any) -> Any:
    """The largest of a strip's values, none of which may be NaN."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "vector.reduce.fmax", values[0].type.element, values[0], ("nnan",))

    return strip.dtype(strip), generate


@intrinsic
def total(_: Any, strip: Any) -> Any:
    """The sum of a strip's values."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, count = values[0], strip.lanes
        while count > 1:
            count //= 2
            halves = (
                builder.shuffle_vector(
                    vector, vector, ir.VectorType(ir.IntType(32), count)(list(range(k, k + count)))
                )
                for k in (0, count)
            )
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return strip.dtype(strip), generate


def _polynomial(builder: Any, coefficients: list[Any], x: Any) -> Any:
    value = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        value = builder.fadd(builder.fmul(value, x, flags=_FUSE), coefficient, flags=_FUSE)
    return value


@intrinsic
def exp2(_: Any, strip: Any) -> Any:
    """2**t to the last bit or two, for t up to 100. Very negative t gives a tiny value, not 0.

    With t = whole + fraction, a polynomial gives 2**fraction, and `whole` is added straight to
    the exponent bits of the result.
    """
    number = np.finfo(str(strip.dtype))
    series = np.polynomial.Chebyshev.interpolate(
        lambda f: np.expm1(f * math.log(2)) / f, 11 if number.bits == 64 else 5, [-0.5, 0.5]
    ).cutdeg(10 if number.bits == 64 else 4)
    coefficients = [1.0, *map(float, series.convert(kind=np.polynomial.Polynomial).coef)]

    def emit(builder: Any, t: Any) -> Any:
        lowest = _filled(t.type, 0.75 * number.minexp)  # Subnormal numbers would be slow.
        t = _if_greater(builder, t, lowest, t, lowest)
        # Adding this rounds t to a whole number, and leaves that number in the low bits.
        shifter = _filled(t.type, 1.5 * 2.0**number.nmant)
        shifted = builder.fadd(t, shifter)
        fraction = builder.fsub(t, builder.fsub(shifted, shifter))
        terms = [_filled(t.type, coefficient) for coefficient in coefficients]
        if number.bits == 64:  # The even and the odd terms make two chains of half the length.
            square = builder.fmul(fraction, fraction)
            terms = [_polynomial(builder, terms[first::2], square) for first in (0, 1)]
        power = _polynomial(builder, terms, fraction)
        bits = ir.VectorType(ir.IntType(number.bits), t.type.count)
        exponent = builder.shl(builder.bitcast(shifted, bits), _filled(bits, number.nmant))
        return builder.bitcast(builder.add(builder.bitcast(power, bits), exponent), t.type)

    return strip(strip), _lanewise(emit)
