"""Sixteen doubles that kernels can treat as one number.

Arithmetic, comparisons, `abs`, `min`, `max` and `math.sqrt` work lane by lane, with the
rounding of the plain operation, so one formula serves both a number and lanes. LLVM maps them
to whatever vector registers the CPU has. Loads and stores are unchecked and always touch sixteen
cells: see `buffers`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types

from pyhclust._runtime.jit import intrinsic
from pyhclust._runtime.lanes_type import DOUBLE, INT32, INT64, LANES, MASK, second_if, widened
from pyhclust._runtime.lanes_type import WIDTH as WIDTH

Lanes: TypeAlias = Any  # Sixteen doubles, or one: they exist only inside kernels.
Mask: TypeAlias = Any  # Sixteen truth values, or one.


def cell_address(context: Any, builder: Any, kind: Any, cells: Any, at: Any) -> Any:
    """The address of cell `at` of a contiguous array, or of the memory behind a pointer."""
    if isinstance(kind, types.Array):
        cells = context.make_array(kind)(context, builder, cells).data
    return builder.gep(cells, [at])


def _assembled(builder: Any, addresses: list[Any]) -> Any:
    vector = ir.VectorType(DOUBLE, WIDTH)(ir.Undefined)
    for lane, address in enumerate(addresses):
        vector = builder.insert_element(vector, builder.load(address), INT32(lane))
    return vector


def _strided(builder: Any, first: Any, stride: Any) -> list[Any]:
    return [builder.gep(first, [builder.mul(stride, INT64(lane))]) for lane in range(WIDTH)]


@intrinsic
def load(typing: Any, cells: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(LANES).as_pointer()
        address = builder.bitcast(cell_address(context, builder, cells, *values), vector)
        return builder.load(address, align=8)

    return LANES(cells, types.int64), emit


@intrinsic
def load_like(typing: Any, model: Any, cells: Any, at: Any) -> Any:
    """Cell `at` or, if `model` is in lanes, the sixteen cells that come `at`-th."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = cell_address(context, builder, cells, values[1], INT64(0))
        items = builder.bitcast(first, values[0].type.as_pointer())
        return builder.load(builder.gep(items, [values[2]]), align=8)

    return model(model, cells, types.int64), emit


@intrinsic
def store(typing: Any, cells: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = cell_address(context, builder, cells, *values[:2])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=8)

    return types.void(cells, types.int64, LANES), emit


@intrinsic
def spilled(typing: Any, lanes: Any) -> Any:
    """A pointer to a copy of the lanes on the stack, which lasts until this call is made again."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            cells = builder.alloca(values[0].type)
        builder.store(values[0], cells)
        return builder.bitcast(cells, DOUBLE.as_pointer())

    return types.CPointer(types.float64)(LANES), emit


@intrinsic
def load_strided(typing: Any, cells: Any, at: Any, stride: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = cell_address(context, builder, cells, *values[:2])
        return _assembled(builder, _strided(builder, first, values[2]))

    return LANES(cells, types.int64, types.int64), emit


@intrinsic
def store_strided(typing: Any, cells: Any, at: Any, stride: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = cell_address(context, builder, cells, *values[:2])
        for lane, address in enumerate(_strided(builder, first, values[2])):
            builder.store(builder.extract_element(values[3], INT32(lane)), address)

    return types.void(cells, types.int64, types.int64, LANES), emit


@intrinsic
def gather(typing: Any, cells: Any, at: Any) -> Any:
    """The cell at `at`, which is a whole number held as a double, or lanes of them."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(index: Any) -> Any:
            return cell_address(context, builder, cells, values[0], index)

        if at != LANES:
            return builder.load(address(builder.fptosi(values[1], INT64)))
        indexes = builder.fptosi(values[1], ir.VectorType(INT64, WIDTH))
        each = [builder.extract_element(indexes, INT32(lane)) for lane in range(WIDTH)]
        return _assembled(builder, [address(index) for index in each])

    return at(cells, at), emit


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1 ... 15."""
    return LANES(), lambda *_: ir.VectorType(DOUBLE, WIDTH)(list(map(float, range(WIDTH))))


@intrinsic
def lane(typing: Any, lanes: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return types.float64(LANES, types.int64), emit


@intrinsic
def like(typing: Any, model: Any, number: Any) -> Any:
    """`number`, or each of a tuple of them, in lanes if `model` is."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def spread(value: Any) -> Any:
            is_wide = model == LANES
            return (
                widened(context, builder, [types.float64], [value], LANES)[0] if is_wide else value
            )

        return _each(context, builder, signature.return_type, spread, values[1])

    if isinstance(number, types.UniTuple):
        return types.UniTuple(model, len(number))(model, number), emit
    return model(model, types.float64), emit


@intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    """A choice that does not branch: between lanes, plain numbers, or tuples of either."""
    is_mixed = mask == MASK and not isinstance(yes, types.UniTuple)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choices = (
            widened(context, builder, (yes, no), values[1:], LANES) if is_mixed else values[1:]
        )
        choose = partial(builder.select, values[0])
        return _each(context, builder, signature.return_type, choose, *choices)

    if is_mixed:
        return LANES(mask, yes, no), emit
    kind = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return kind(mask, kind, kind), emit


def _each(context: Any, builder: Any, result: Any, emit: Callable[..., Any], *values: Any) -> Any:
    """`emit(*values)` or, if the `result` is a tuple, that for each of their items."""
    if not isinstance(result, types.UniTuple):
        return emit(*values)
    items = [[builder.extract_value(value, at) for value in values] for at in range(len(result))]
    return context.make_tuple(builder, result, [emit(*item) for item in items])


@intrinsic
def bits(typing: Any, mask: Any) -> Any:
    """An integer with one bit for each lane that is true, the first lane lowest."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = builder.bitcast(values[0], ir.IntType(WIDTH)) if mask == MASK else values[0]
        return builder.zext(packed, INT64)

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
            indexes = map(ir.VectorType(INT32, count), halves)
            pair = [builder.shuffle_vector(vector, vector, half) for half in indexes]
            vector = combine(builder, *pair)
        return builder.extract_element(vector, INT32(0))

    return types.float64(LANES), emit


@intrinsic
def smallest(typing: Any, lanes: Any) -> Any:
    """The least of lanes that hold no NaN."""
    return _folded(second_if("<"))


@intrinsic
def regrouped_sum(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, not from left to right: for estimates, or if any order is exact."""
    return _folded(ir.IRBuilder.fadd)
