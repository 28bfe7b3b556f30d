"""Eight doubles in registers, for kernels. Numba's own vectors go through memory at each step.

Each lane has plain IEEE arithmetic, and LLVM splits a vector to suit any CPU.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INDEXES = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_vector = _VectorType("kmeans_vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any) -> Callable[[Any], Any]:
    """Make `emit(builder, *arguments)` callable in kernels. An array arrives as its address."""

    def register(emit: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            return emit(builder, *arguments) or context.get_dummy_value()

        return intrinsic(lambda _, *kinds: (result(types.StarArgTuple(kinds)), generate))

    return register


@_operation(_vector)
def load(builder: Any, array: Any, start: Any) -> Any:
    """From a C-ordered array, counted as if flat, and unchecked."""
    return builder.load(_address(builder, array, start), align=8)


@_operation(types.void)
def store(builder: Any, array: Any, start: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, start), align=8)


@_operation(_vector)
def repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDEXES(None))


@_operation(_vector)
def add_squared_gap(builder: Any, total: Any, a: Any, b: Any) -> Any:
    gap = builder.fsub(a, b)
    return builder.fadd(total, builder.fmul(gap, gap))


@_operation(_vector)
def lesser(builder: Any, a: Any, b: Any) -> Any:
    """`a` where it is below `b`, and else `b`: so a NaN in `a` is passed over."""
    return _lesser(builder, a, b)


@_operation(types.float64)
def smallest(builder: Any, vector: Any) -> Any:
    return _fold(builder, vector, lambda a, b: _lesser(builder, a, b))


@_operation(types.float64)
def regrouped_sum(builder: Any, vector: Any) -> Any:
    return _fold(builder, vector, builder.fadd)


@_operation(types.int64)
def first_equal(builder: Any, a: Any, b: Any) -> Any:
    """The first lane in which the two are equal, or else `LANES`."""
    flags = builder.bitcast(builder.fcmp_ordered("==", a, b), ir.IntType(LANES))
    return builder.zext(builder.cttz(flags, cgutils.false_bit), ir.IntType(64))


def _address(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), _VECTOR.as_pointer())


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _fold(builder: Any, vector: Any, combine: Any) -> Any:
    for distance in (4, 2, 1):
        partners = _INDEXES([lane ^ distance for lane in range(LANES)])
        vector = combine(vector, builder.shuffle_vector(vector, vector, partners))
    return builder.extract_element(vector, ir.IntType(32)(0))
