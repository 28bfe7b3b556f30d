"""The metrics of vegan's `vegdist`.

None makes up for missing columns, and all take a result below 1e-15 for 0. Where the order of a
pair decides the last bit, a note on each row holds its number.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.instructions import fma, multiply_add
from pyhclust._arithmetic.log import library_log
from pyhclust._arithmetic.target import Fusion, Target
from pyhclust._distance.metrics import of_dist
from pyhclust._distance.metrics.metric import Given, Metric, Totals, notes
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline, tight_kernel
from pyhclust._runtime.lanes import Lanes, Mask, bits, gather, like, where

_LEAST = 1e-15
_LEAST_SQUARE = 1e-30  # The least double whose root is not below `_LEAST`.
_LN2 = 0.6931471805599453
_NUMBER, _SUM, _SQUARES = range(3)  # A row's notes.


@inline
def _zeroed(distance: Lanes) -> Lanes:
    return where(distance < _LEAST, 0.0, distance)


@inline
def _zeroed_square(square: Lanes) -> Lanes:
    return where(square < _LEAST_SQUARE, 0.0, square)


# Each of these tests ends in one comparison, since combining masks is slow.


@inline
def _are_present(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return abs(x) + abs(y) <= math.inf


@inline
def _either_is_not_zero(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return abs(x) + abs(y) > 0.0


@inline
def _later_first(of_x: Lanes, of_y: Lanes, given: Given) -> tuple[Lanes, Lanes]:
    """The two values, with that of the later row first."""
    x_number, y_number = notes(given, _NUMBER, of_y)
    is_x_later = y_number < x_number
    return where(is_x_later, of_x, of_y), where(is_x_later, of_y, of_x)


_of_all_columns = partial(Metric, counts=_are_present, counts_all_finite=True)


# Sums of gaps


@inline
def _total(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return _zeroed(total)


@inline
def _total_square(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return _zeroed_square(total)


@inline
def _mean(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return _zeroed(total / used)


@inline
def _mean_square(total: Lanes, used: Lanes, given: Given) -> Lanes:
    return _zeroed_square(total / used)


@inline
def _either_is_positive(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return where(_are_present(x, y, column, given), max(x, y), 0.0) > 0.0


MANHATTAN = _of_all_columns("vegan_manhattan", of_dist.MANHATTAN.add, _total, cost=0.04)
EUCLIDEAN = _of_all_columns(
    "vegan_euclidean", of_dist.EUCLIDEAN.add, _total_square, is_rooted=True, cost=0.04
)
GOWER = replace(MANHATTAN, name="vegan_gower", finish=_mean)
ALT_GOWER = Metric("vegan_alt_gower", MANHATTAN.add, _mean, _either_is_positive)


@inline
def _add_relative_gap(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    if x == 0.0:  # Most cells of a community table are, and dividing is slow.
        return total + ((y - y) + 1.0)
    return total + abs(x - y) / (abs(x) + abs(y))


@inline
def _add_relative_square(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    share = (y - y) + 1.0 if x == 0.0 else (x - y) / (x + y)
    share = where(x + y > 0.0, share, math.inf)
    return multiply_add(share, share, total, given.r.fusion)


CANBERRA = Metric("vegan_canberra", _add_relative_gap, _mean, _either_is_not_zero, cost=0.2)
CLARK = Metric(
    "vegan_clark", _add_relative_square, _mean_square, _either_is_not_zero, is_rooted=True, cost=0.2
)


@inline
def _add_gap_and_sum(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    return totals[0] + abs(x - y), totals[1] + (x + y)


@inline
def _bray(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return _zeroed(totals[0] / totals[1])


@inline
def _jaccard(totals: Totals, used: Lanes, given: Given) -> Lanes:
    bray = totals[0] / totals[1]
    return _zeroed(2.0 * bray / (1.0 + bray))


BRAY = _of_all_columns("vegan_bray", _add_gap_and_sum, _bray, start=(0.0, 0.0))
JACCARD = replace(BRAY, name="vegan_jaccard", finish=_jaccard)


# What two rows share, against what each has
#
# The totals end with four that belong to one row each. These vary from pair to pair only where
# columns are skipped. Otherwise the notes have them, and the compiler drops them from the loop.


@inline
def _add_own(own: Totals, value: Lanes, less: float, fusion: Fusion) -> Totals:
    """Add to a row's sums of x and of x (x - `less`). `less` is 1 for Morisita, and else 0."""
    return own[0] + value, multiply_add(value, value - less, own[1], fusion)


@inline
def _with_own(shared: Totals, totals: Totals, x: float, y: Lanes, less: float, r: Target) -> Totals:
    of_x = _add_own((totals[-4], totals[-3]), like(y, x), less, r.fusion)
    return shared + of_x + _add_own((totals[-2], totals[-1]), y, less, r.fusion)


@inline
def _own(totals: Totals, note: int, given: Given) -> tuple[Lanes, Lanes]:
    """The `_SUM` or the `_SQUARES` of x and of y."""
    if given.skips:
        return (totals[-4], totals[-2]) if note == _SUM else (totals[-3], totals[-1])
    of_x, of_y = notes(given, note, totals[0])
    return like(of_y, of_x), of_y


@tight_kernel
def _fill_notes(values: Floats, less: float, fusion: Fusion, out: Floats) -> None:
    for row in range(len(values)):
        own = 0.0, 0.0
        for column in range(values.shape[1]):
            own = _add_own(own, values[row, column], less, fusion)
        out[row, _NUMBER], out[row, _SUM], out[row, _SQUARES] = row, own[0], own[1]


def _own_notes(values: Floats, r: Target, less: float = 0.0) -> Floats:
    out = np.empty((len(values), 3))
    _fill_notes(values, less, r.fusion, out)
    return out


def _morisita_notes(values: Floats, r: Target) -> Floats:
    return _own_notes(values, r, 1.0)


_of_overlap = partial(
    _of_all_columns, start=(0.0,) * 5, annotate=_own_notes, row_notes=3, cost=0.04
)


@inline
def _add_smaller(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    return _with_own((totals[0] + min(x, y),), totals, x, y, 0.0, given.r)


@inline
def _kulczynski(totals: Totals, used: Lanes, given: Given) -> Lanes:
    later, earlier = _later_first(*_own(totals, _SUM, given), given)
    return _zeroed(1.0 - totals[0] / later / 2.0 - totals[0] / earlier / 2.0)


@inline
def _add_product(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    return _with_own((multiply_add(x, y, totals[0], given.r.fusion),), totals, x, y, 0.0, given.r)


@inline
def _add_morisita(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    return _with_own((multiply_add(x, y, totals[0], given.r.fusion),), totals, x, y, 1.0, given.r)


@inline
def _lack_of_overlap(totals: Totals, less: float, given: Given) -> Lanes:
    (x_sum, y_sum), (x_squares, y_squares) = (
        _own(totals, _SUM, given),
        _own(totals, _SQUARES, given),
    )
    dominance = x_squares / x_sum / (x_sum - less) + y_squares / y_sum / (y_sum - less)
    later, earlier = _later_first(x_sum, y_sum, given)
    return _zeroed(1.0 - 2.0 * totals[0] / dominance / later / earlier)


@inline
def _horn(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return _lack_of_overlap(totals, 0.0, given)


@inline
def _morisita(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return where(totals[0] <= 0.0, 1.0, _lack_of_overlap(totals, 1.0, given))


@inline
def _add_root(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    root = x * y if x == 0.0 else math.sqrt(x * y)  # Roots are slow, and zeros common.
    return _with_own((totals[0] + root,), totals, x, y, 0.0, given.r)


@inline
def _square_of_chord(totals: Totals, note: int, given: Given) -> Lanes:
    of_x, of_y = _own(totals, note, given)
    square = 2.0 * (1.0 - totals[0] / math.sqrt(of_x * of_y))
    return where(of_x * of_y <= 0.0, math.nan, where(square > 0.0, _zeroed_square(square), 0.0))


@inline
def _chord(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return _square_of_chord(totals, _SQUARES, given)


@inline
def _hellinger(totals: Totals, used: Lanes, given: Given) -> Lanes:
    return _square_of_chord(totals, _SUM, given)


KULCZYNSKI = _of_overlap("vegan_kulczynski", _add_smaller, _kulczynski)
HORN = _of_overlap("vegan_horn", _add_product, _horn)
MORISITA = _of_overlap("vegan_morisita", _add_morisita, _morisita, annotate=_morisita_notes)
CHORD = _of_overlap("vegan_chord", _add_product, _chord, is_rooted=True)
HELLINGER = _of_overlap("vegan_hellinger", _add_root, _hellinger, is_rooted=True, cost=0.3)


@inline
def _add_shared(seen: Totals, value: Lanes, other: Lanes) -> Totals:
    """Add a species to Chao's four sums for one row. `value` and `other` are 0 unless shared.

    The sums are the row's individuals in shared species, those in species that the other row has
    once, and the numbers of shared species that the other row has once and twice.
    """
    is_once, is_twice = abs(other - 1.0) < 0.01, abs(other - 2.0) < 0.01
    return (
        seen[0] + value,
        seen[1] + where(is_once, value, 0.0),
        seen[2] + where(is_once, 1.0, 0.0),
        seen[3] + where(is_twice, 1.0, 0.0),
    )


@inline
def _add_chao(totals: Totals, x: float, y: Lanes, column: int, given: Given) -> Totals:
    of_x, of_y = totals[:4], totals[4:8]
    if x > 0.0:
        in_x, in_y = where(y > 0.0, x, 0.0), where(y > 0.0, y, 0.0)
        of_x, of_y = _add_shared(of_x, in_x, in_y), _add_shared(of_y, in_y, in_x)
    return _with_own(of_x + of_y, totals, x, y, 0.0, given.r)


@inline
def _shared_part(seen: Totals, own: Lanes, other: Lanes) -> Lanes:
    """The estimated share of a row's individuals that belong to shared species."""
    shared, of_singles, once, twice = seen
    unseen = (other - 1.0) / other * once / max(twice, 1.0) / 2.0 * of_singles / own
    share = where(once > 0.0, shared / own + unseen, shared / own)
    return where(share > 1.0, 1.0, share)


@inline
def _chao(totals: Totals, used: Lanes, given: Given) -> Lanes:
    x_sum, y_sum = _own(totals, _SUM, given)
    u, v = _shared_part(totals[:4], x_sum, y_sum), _shared_part(totals[4:8], y_sum, x_sum)
    either = fma(0.0 - u, v, u + v) if given.r.fuses_repeats else u + v - u * v
    return where((u <= 0.0) | (v <= 0.0), 1.0, _zeroed(1.0 - u * v / either))


CHAO = _of_overlap("vegan_chao", _add_chao, _chao, start=(0.0,) * 12, cost=0.3)


# Logarithms
#
# Those of one cell are in the notes. Those of sums of counts are in the parameters, after the
# number of them.

_MOST_LOGS = 2**16
_TRACE = 0.1  # What Cao puts in the place of less.


def logs_of_sums(values: Floats, are_whole: bool, r: Target) -> Floats:
    """A count, and then the logarithms of 1 to that count, which is at most twice the cells."""
    largest = np.fmax.reduce(values, axis=None, initial=0) if are_whole else 0
    count = int(2 * min(largest, _MOST_LOGS / 2, values.size))
    logs: Floats = as_r_computes(r, np.log, np.arange(count + 1.0))
    logs[0] = count
    return logs


@inline
def _log_of_sum(both: Lanes, wanted: int, given: Given) -> Lanes:
    logs = given.parameters
    if logs[0] == 0.0:
        return library_log(both, wanted)
    place = where(both <= logs[0], max(both, 0.0), 0.0)
    listed, left = gather(logs, place), wanted & bits(place == 0.0)
    return where(place > 0.0, listed, library_log(both, left)) if left else listed


def _binomial_notes(values: Floats, r: Target) -> Floats:
    return np.column_stack([np.arange(len(values)), as_r_computes(r, np.log, values)])


@inline
def _add_deviance(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    both, (log_x, log_y) = x + y, notes(given, 1 + column, y)
    if x == 0.0:  # Neither row then has a term of its own.
        return total + ((y - y) + y * _LN2) / y
    log_both = where(y == 0.0, log_x, _log_of_sum(both, bits(abs(y) > 0.0), given))
    of_x = x * (log_x - log_both) if x > 0.0 else like(y, 0.0)
    of_y = where(y > 0.0, y * (log_y - log_both), 0.0)
    return total + multiply_add(both, _LN2, of_x + of_y, given.r.fusion) / both


@inline
def _sum_is_not_zero(x: float, y: Lanes, column: int, given: Given) -> Mask:
    return where(_are_present(x, y, column, given), x + y, 0.0) != 0.0


BINOMIAL = Metric(
    "vegan_binomial",
    _add_deviance,
    _total,
    _sum_is_not_zero,
    cost=1.0,
    annotate=_binomial_notes,
    row_notes=1,
    cell_notes=1,
)


def _cao_notes(values: Floats, r: Target) -> Floats:
    raised = np.maximum(values, _TRACE)
    logs = [as_r_computes(r, np.log, each) for each in (raised, raised + _TRACE)]
    return np.column_stack([np.arange(len(values)), *logs])


@inline
def _add_cao(total: Lanes, x: float, y: Lanes, column: int, given: Given) -> Lanes:
    x, y = max(x, _TRACE), max(y, _TRACE)
    log_x, log_y = notes(given, 1 + column, y)
    x_with_trace, log_both = notes(given, 1 + given.width + column, y)
    if x > _TRACE:
        log_both = where(y > _TRACE, _log_of_sum(x + y, bits(y > _TRACE), given), x_with_trace)
    crossed = x * log_y + y * log_x
    if len(given.r.fusion):
        with_x_fused = multiply_add(x, log_y, y * log_x, given.r.fusion)
        with_y_fused = multiply_add(y, log_x, x * log_y, given.r.fusion)
        crossed = _later_first(with_x_fused, with_y_fused, given)[0]
    return total + (log_both - _LN2 - crossed / (x + y))


CAO = Metric(
    "vegan_cao",
    _add_cao,
    _mean,
    _either_is_not_zero,
    cost=1.0,
    annotate=_cao_notes,
    row_notes=1,
    cell_notes=2,
)
