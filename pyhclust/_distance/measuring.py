"""One small compiled routine for each metric, which any kernel can call by its address.

With no metric, the routine looks distances up in a stored vector. Each observation is then given
as two coordinates, its number and its origin (see `row_origins`). For i < j, their distance is at
index `origin of i + number of j`.
"""

import math
from functools import cache
from typing import Any, NamedTuple

from pyhclust._distance.metrics.metric import Measure, measurer
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import WIDTH, Lanes, bits, gather, lane_numbers, load, store, where
from pyhclust._runtime.routine import (
    INTEGER,
    POINTER,
    Pointer,
    address_of,
    pointer,
    record_of,
    variant,
)


class Request(NamedTuple):
    """Measure from the points at `x`, which lie one after another, to those at `y`."""

    x: Pointer
    y: Pointer
    width: int
    table: Pointer
    rooted: int
    squarings: int


_PAIR = (record_of(Request, POINTER, POINTER, INTEGER, POINTER, INTEGER, INTEGER),)
_BLOCK = (*_PAIR, INTEGER, INTEGER, POINTER, INTEGER)


@cache
def for_pairs(measure: Measure | None) -> int:
    """The address of the routine that measures one pair."""
    distance: Any = _look_up_one if measure is None else measurer(measure, _one)

    @variant("stored" if measure is None else measure.name)
    def pair(request: Request) -> Lanes:
        return _finished(distance(request.x, request.y, request.width, request.table), request)

    return address_of(pair, *_PAIR)


@cache
def for_lanes(measure: Measure) -> int:
    """The same for one point and sixteen. The loops of `for_blocks` take long to set up."""
    distance = measurer(measure, _sixteen)

    @variant(measure.name)
    def lanes(request: Request, out: Pointer) -> float:
        x, y, width, table, _, _ = request
        store(out, 0, _finished(distance(x, y, width, table), request))
        return 0.0

    return address_of(lanes, *_PAIR, POINTER)


@cache
def for_blocks(measure: Measure | None) -> int:
    """The address of the routine that measures some points against others, which are `packed`."""
    if measure is None:
        return address_of(_stored_block, *_BLOCK)
    distance = measurer(measure, _sixteen)

    @variant(measure.name)
    def block(request: Request, rows: int, columns: int, out: Pointer, stride: int) -> float:
        x, y, width, table, _, _ = request
        for column in range(0, columns, WIDTH):
            for row in range(rows):
                lanes = distance(pointer(x, row * width), pointer(y, column * width), width, table)
                store(out, row * stride + column, _finished(lanes, request))
        return 0.0

    return address_of(block, *_BLOCK)


@inline
def _one(point: Pointer, coordinate: int) -> Lanes:
    return point[coordinate]


@inline
def _sixteen(points: Pointer, coordinate: int) -> Lanes:
    return load(points, coordinate * WIDTH)


@inline
def _finished(value: Lanes, request: Request) -> Lanes:
    if request.rooted:
        value = math.sqrt(value)
    if request.squarings > 0:
        value = value * value
    if request.squarings > 1:
        value = value * value
    return value


@inline
def _look_up(x: Pointer, number: Lanes, origin: Lanes, table: Pointer) -> Lanes:
    return gather(table, max(where(number < x[0], origin + x[0], x[1] + number), 0.0))


@inline
def _look_up_one(x: Pointer, y: Pointer, width: int, table: Pointer) -> Lanes:
    return _look_up(x, y[0], y[1], table)


def _stored_block(request: Request, rows: int, columns: int, out: Pointer, stride: int) -> float:
    x, y, _, table, _, _ = request
    for row in range(rows):
        own, written = pointer(x, 2 * row), pointer(out, row * stride)
        for column in range(0, columns, WIDTH):
            numbers, first = load(y, 2 * column), y[2 * column]
            if first > own[0] and not bits(numbers != first + lane_numbers()):
                lanes = load(table, int(own[1] + first))
            else:
                lanes = _look_up(own, numbers, load(y, 2 * column + WIDTH), table)
            store(written, column, _finished(lanes, request))
    return 0.0
