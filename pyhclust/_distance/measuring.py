"""One small compiled routine for each metric, which any kernel can call by its address."""

import math
from functools import cache
from typing import Any

from pyhclust._distance.metrics import Metric, measurer
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import WIDTH, Lanes, bits, gather, lane_numbers, load, store, where
from pyhclust._runtime.routine import INTEGER, POINTER, Pointer, address_of, pointer, variant

_PAIR = (POINTER, POINTER, INTEGER, POINTER, INTEGER, INTEGER)
_BLOCK = (*_PAIR, INTEGER, INTEGER, POINTER, INTEGER)


@cache
def for_pairs(metric: Metric | None) -> int:
    measure: Any = _look_up_one if metric is None else measurer(metric, _one)

    @variant("stored" if metric is None else metric.name)
    def pair(
        x: Pointer, y: Pointer, width: int, table: Pointer, rooted: int, squarings: int
    ) -> Lanes:
        return _finished(measure(x, y, width, table), rooted, squarings)

    return address_of(pair, *_PAIR)


@cache
def for_blocks(metric: Metric | None) -> int:
    if metric is None:
        return address_of(_stored_block, *_BLOCK)
    measure = measurer(metric, _sixteen)

    @variant(metric.name)
    def block(
        x: Pointer,
        y: Pointer,
        width: int,
        table: Pointer,
        rooted: int,
        squarings: int,
        rows: int,
        columns: int,
        out: Pointer,
        stride: int,
    ) -> float:
        for column in range(0, columns, WIDTH):
            for row in range(rows):
                lanes = measure(pointer(x, row * width), pointer(y, column * width), width, table)
                store(out, row * stride + column, _finished(lanes, rooted, squarings))
        return 0.0

    return address_of(block, *_BLOCK)


@inline
def _one(point: Pointer, coordinate: int) -> Lanes:
    return point[coordinate]


@inline
def _sixteen(points: Pointer, coordinate: int) -> Lanes:
    return load(points, coordinate * WIDTH)


@inline
def _finished(value: Lanes, rooted: int, squarings: int) -> Lanes:
    if rooted:
        value = math.sqrt(value)
    if squarings > 0:
        value = value * value
    if squarings > 1:
        value = value * value
    return value


@inline
def _look_up(x: Pointer, number: Lanes, origin: Lanes, table: Pointer) -> Lanes:
    """A stored observation is its number, and the place from which its row counts the others."""
    return gather(table, max(where(number < x[0], origin + x[0], x[1] + number), 0.0))


@inline
def _look_up_one(x: Pointer, y: Pointer, width: int, table: Pointer) -> Lanes:
    return _look_up(x, y[0], y[1], table)


def _stored_block(
    x: Pointer,
    y: Pointer,
    width: int,
    table: Pointer,
    rooted: int,
    squarings: int,
    rows: int,
    columns: int,
    out: Pointer,
    stride: int,
) -> float:
    for row in range(rows):
        own, written = pointer(x, 2 * row), pointer(out, row * stride)
        for column in range(0, columns, WIDTH):
            numbers, first = load(y, 2 * column), y[2 * column]
            if first > own[0] and not bits(numbers != first + lane_numbers()):
                lanes = load(table, int(own[1] + first))
            else:
                lanes = _look_up(own, numbers, load(y, 2 * column + WIDTH), table)
            store(written, column, _finished(lanes, 0, squarings))
    return 0.0
