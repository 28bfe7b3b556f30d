"""Sixteen doubles that kernels can treat as one number.

Arithmetic, comparisons, `abs`, `min`, `max`, `math.sqrt` and `math.pow` work lane by lane, with
the rounding of the plain operation, so one formula serves both a number and lanes. LLVM maps them
to whatever vector registers the CPU has. Loads and stores are unchecked and always touch sixteen
cells: size buffers with `padded`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model

from pyhclust._runtime.arrays import Floats

WIDTH = 16
Lanes: TypeAlias = Any  # Sixteen doubles, or one: they exist only inside kernels.
Mask: TypeAlias = Any  # Sixteen truth values, or one.

_DOUBLE, _INT32, _INT64 = ir.DoubleType(), ir.IntType(32), ir.IntType(64)


@register_jitable  # type: ignore[untyped-decorator]
def padded(count: int) -> int:
    """The length of a buffer that holds `count` cells in whole lanes."""
    return -(-count // WIDTH) * WIDTH


def aligned(*shape: int, fill: float | None = None) -> Floats:
    """An array that starts on a cache line, so that lanes do not straddle more than they must.

    Lanes may also be read, and ignored, just past its end.
    """
    size = math.prod(shape)
    cells = np.empty(size + 3 * WIDTH)
    start = -cells.__array_interface__["data"][0] % 64 // 8
    array = cells[start : start + size].reshape(shape)
    if fill is not None:
        array.fill(fill)
    return array


@register_jitable  # type: ignore[untyped-decorator]
def row_stride(count: int) -> int:
    """For rows of `count` cells. An odd line keeps a column from crowding one set of the cache."""
    return padded(count) + 8


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        super().__init__(f"lanes of {element}")
        self.element = element


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, WIDTH))


_LANES, _MASK = _Vector(types.float64), _Vector(types.boolean)


def _widened(context: Any, builder: Any, kinds: Any, values: Any, wide: _Vector) -> list[Any]:
    """The values, with each plain number repeated in every lane."""

    def widen(kind: Any, value: Any) -> Any:
        if isinstance(kind, _Vector):
            return value
        empty = ir.Constant(context.get_value_type(wide), ir.Undefined)
        first = builder.insert_element(
            empty, context.cast(builder, value, kind, wide.element), _INT32(0)
        )
        return builder.shuffle_vector(first, empty, ir.VectorType(_INT32, WIDTH)(None))

    return [widen(kind, value) for kind, value in zip(kinds, values, strict=True)]


def _lanewise(function: Any, given: _Vector, result: _Vector, emit: Callable[..., Any]) -> None:
    """Teach Numba `function` of vectors, or of a vector and a plain number."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            return result(*map(types.unliteral, kinds)) if given in kinds else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_widened(context, builder, signature.args, values, given))

    infer_global(function)(Template)
    plain = types.Number if given is _LANES else types.Boolean
    for kinds in [(given,), (given, given), (given, plain), (plain, given)]:
        lower_builtin(function, *kinds)(lower)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        suffix = f"v{WIDTH}f64" if isinstance(vector, ir.VectorType) else "f64"
        kind = ir.FunctionType(vector, [vector] * len(values))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}")
        return builder.call(function, values)

    return emit


def _compare(symbol: str) -> Callable[..., Any]:
    compare = ir.IRBuilder.fcmp_unordered if symbol == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, symbol, a, b)


def _second_if(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, b, a), b, a)


for _function, _given, _result, _emit in [
    (operator.add, _LANES, _LANES, ir.IRBuilder.fadd),
    (operator.sub, _LANES, _LANES, ir.IRBuilder.fsub),
    (operator.mul, _LANES, _LANES, ir.IRBuilder.fmul),
    (operator.truediv, _LANES, _LANES, ir.IRBuilder.fdiv),
    (min, _LANES, _LANES, _second_if("<")),
    (max, _LANES, _LANES, _second_if(">")),
    (abs, _LANES, _LANES, _llvm("fabs")),
    (math.sqrt, _LANES, _LANES, _llvm("sqrt")),
    (math.pow, _LANES, _LANES, _llvm("pow")),
    (operator.lt, _LANES, _MASK, _compare("<")),
    (operator.le, _LANES, _MASK, _compare("<=")),
    (operator.gt, _LANES, _MASK, _compare(">")),
    (operator.eq, _LANES, _MASK, _compare("==")),
    (operator.ne, _LANES, _MASK, _compare("!=")),
    (operator.and_, _MASK, _MASK, ir.IRBuilder.and_),
    (operator.or_, _MASK, _MASK, ir.IRBuilder.or_),
    (operator.xor, _MASK, _MASK, ir.IRBuilder.xor),
]:
    _lanewise(_function, _given, _result, _emit)


def cell_address(context: Any, builder: Any, kind: Any, cells: Any, at: Any) -> Any:
    """The address of cell `at` of a contiguous array, or of the memory behind a pointer."""
    if isinstance(kind, types.Array):
        cells = context.make_array(kind)(context, builder, cells).data
    return builder.gep(cells, [at])


def _assembled(builder: Any, addresses: list[Any]) -> Any:
    vector = ir.VectorType(_DOUBLE, WIDTH)(ir.Undefined)
    for lane, address in enumerate(addresses):
        vector = builder.insert_element(vector, builder.load(address), _INT32(lane))
    return vector


def _strided(builder: Any, first: Any, stride: Any) -> list[Any]:
    return [builder.gep(first, [builder.mul(stride, _INT64(lane))]) for lane in range(WIDTH)]


@intrinsic
def load(typing: Any, cells: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(_LANES).as_pointer()
        address = builder.bitcast(cell_address(context, builder, cells, *values), vector)
        return builder.load(address, align=8)

    return _LANES(cells, types.int64), emit


@intrinsic
def store(typing: Any, cells: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = cell_address(context, builder, cells, *values[:2])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=8)

    return types.void(cells, types.int64, _LANES), emit


@intrinsic
def load_strided(typing: Any, cells: Any, at: Any, stride: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = cell_address(context, builder, cells, *values[:2])
        return _assembled(builder, _strided(builder, first, values[2]))

    return _LANES(cells, types.int64, types.int64), emit


@intrinsic
def store_strided(typing: Any, cells: Any, at: Any, stride: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = cell_address(context, builder, cells, *values[:2])
        for lane, address in enumerate(_strided(builder, first, values[2])):
            builder.store(builder.extract_element(values[3], _INT32(lane)), address)

    return types.void(cells, types.int64, types.int64, _LANES), emit


@intrinsic
def gather(typing: Any, cells: Any, at: Any) -> Any:
    """The cell at `at`, which is a whole number held as a double, or lanes of them."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(index: Any) -> Any:
            return cell_address(context, builder, cells, values[0], index)

        if at != _LANES:
            return builder.load(address(builder.fptosi(values[1], _INT64)))
        indexes = builder.fptosi(values[1], ir.VectorType(_INT64, WIDTH))
        each = [builder.extract_element(indexes, _INT32(lane)) for lane in range(WIDTH)]
        return _assembled(builder, [address(index) for index in each])

    return at(cells, at), emit


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1 ... 15."""
    return _LANES(), lambda *_: ir.VectorType(_DOUBLE, WIDTH)(list(map(float, range(WIDTH))))


@intrinsic
def like(typing: Any, model: Any, number: Any) -> Any:
    """`number`, in lanes if `model` is."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if model != _LANES:
            return values[1]
        return _widened(context, builder, signature.args, values, _LANES)[1]

    return model(model, types.float64), emit


@intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    """A choice that does not branch: between lanes, or between plain numbers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if mask != _MASK:
            return builder.select(*values)
        return builder.select(values[0], *_widened(context, builder, (yes, no), values[1:], _LANES))

    if mask == _MASK:
        return _LANES(mask, yes, no), emit
    kind = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return kind(mask, kind, kind), emit


@intrinsic
def bits(typing: Any, mask: Any) -> Any:
    """An integer with one bit for each lane that is true, the first lane lowest."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = builder.bitcast(values[0], ir.IntType(WIDTH)) if mask == _MASK else values[0]
        return builder.zext(packed, _INT64)

    return types.int64(mask), emit


@intrinsic
def first_lane(typing: Any, lanes: Any) -> Any:
    """The lowest lane in what `bits` returned."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


def _folded(combine: Callable[..., Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, count = values[0], WIDTH
        while count := count // 2:
            halves = [list(range(start, start + count)) for start in (0, count)]
            indexes = map(ir.VectorType(_INT32, count), halves)
            pair = [builder.shuffle_vector(vector, vector, half) for half in indexes]
            vector = combine(builder, *pair)
        return builder.extract_element(vector, _INT32(0))

    return types.float64(_LANES), emit


@intrinsic
def smallest(typing: Any, lanes: Any) -> Any:
    """The least of lanes that hold no NaN."""
    return _folded(_second_if("<"))


@intrinsic
def regrouped_sum(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, not from left to right: only for estimates."""
    return _folded(ir.IRBuilder.fadd)
