"""Walk through two nested values, and compare each pair of their parts as its type requires."""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.convert import as_matrix
from pyhclust._distance.dist import Dist
from pyhclust._io.r_objects.from_r import LeftOut
from pyhclust.validation._comparing import axes
from pyhclust.validation._comparing.digests import compare_with_digest
from pyhclust.validation._comparing.distances import compare_distances
from pyhclust.validation._comparing.forms import as_grid, is_flat, same_scalars
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._comparing.records import Record, as_record, by_name, paired_keys
from pyhclust.validation._comparing.tables import compare_grids
from pyhclust.validation._digest import Digest
from pyhclust.validation._report import IDENTICAL, Comparison, Rules
from pyhclust.validation._trees.difference import compare_trees
from pyhclust.validation._trees.forms import as_trees, is_tree
from pyhclust.validation._wording import counted, shortened, some

Path = tuple[object, ...]
Findings = Iterator[tuple[Path, Comparison]]

MAX_NESTING = 100
# A report has only the place of each part that differs after the first.
_LATER_DIFFERENCE = Comparison("values", ())


def compare_values(a: Any, b: Any, rules: Rules, depth: int = 0) -> Comparison:
    """The report on the first part that differs, with the places of the others."""
    findings = list(_Walk(rules, depth).findings(a, b, ()))
    if len(findings) == 1 and not findings[0][0]:
        return findings[0][1]
    notes = [note for _, report in findings for note in report.notes]
    unequal = [each for each in findings if not each[1]]
    inexact = unequal or [each for each in findings if not each[1].identical]
    if not inexact:
        return IDENTICAL._noting(*notes)
    (path, report), *others = inexact
    first, *rest = report.lines
    if path:
        first = f"At {_spelled(path)}: {first[0].lower()}{first[1:]}"
    if others:
        also = some([path for path, _ in others], _spelled)
        rest.append(f"{'Other parts that differ' if unequal else 'Likewise'}: {also}.")
    report = replace(report, lines=(first, *rest), path=path)
    return report if unequal else report._noting(*notes)


def has_r_form(value: Any) -> bool:
    """Whether R has anything like this value, which a function or a fitted model is not."""
    if callable(value):
        return False
    is_container = isinstance(value, Dist | Sequence | Set) or as_record(value) is not None
    return value is None or is_container or as_grid(value) is not None


class _Walk:
    def __init__(self, rules: Rules, depth: int, *, turns_axes: bool = True) -> None:
        self._rules, self._depth, self._turns_axes = rules, depth, turns_axes
        self._has_differed = False

    def findings(self, a: Any, b: Any, path: Path) -> Findings:
        if self._depth + len(path) > MAX_NESTING:
            raise ValueError(
                f"the values are nested more than {MAX_NESTING} deep, or contain themselves"
            )
        if (report := self._whole(a, b, path)) is None:
            yield from self._parts(a, b, path)
            return
        if not (report or self._has_differed):  # Only the first difference is explained.
            self._rules, self._has_differed = self._rules._replace(explains=False), True
        yield path, report

    def _whole(self, a: Any, b: Any, path: Path) -> Comparison | None:
        """The report for values that are compared whole, or `None` for those that have parts."""
        rules = self._rules
        if are_same := same_scalars(a, b):
            return IDENTICAL
        if are_same is False and self._has_differed and not rules.tolerance:
            return _LATER_DIFFERENCE
        if rules.is_port and (isinstance(a, LeftOut) or not has_r_form(b)):
            return IDENTICAL._noting(
                f"Not compared: {_spelled(path)}, which only one language has."
            )
        if a is None or b is None:
            return IDENTICAL if a is b else self._other_types(a, b)
        if isinstance(a, Digest) or isinstance(b, Digest):
            report = compare_with_digest(a, b, rules)
            return self._other_types(a, b) if report is None else report
        if trees := as_trees(a, b):
            return compare_trees(*trees, None, rules)
        if isinstance(a, Dist) or isinstance(b, Dist):
            return self._distances(a, b, path)
        if is_tree(a) != is_tree(b) and not all(isinstance(each, dict) for each in (a, b)):
            return self._other_types(a, b)
        if as_record(a) is not None or as_record(b) is not None:
            return None
        if all(isinstance(each, list | tuple) for each in (a, b)) and not (
            is_flat(a) and is_flat(b)
        ):
            return None
        if isinstance(a, Set) or isinstance(b, Set):
            a, b = _sorted(a), _sorted(b)
        x, y = as_grid(a), as_grid(b)
        return None if x is None or y is None else self._grids(x, y, path)

    def _parts(self, a: Any, b: Any, path: Path) -> Findings:
        x, y = as_record(a), as_record(b)
        if x is not None or y is not None:
            x, y = x or by_name(a), y or by_name(b)
        if x is not None and y is not None:
            compare_parts = self._ordinations if axes.are_ordinations(x, y) else self._records
            yield from compare_parts(x, y, path)
        elif (first := _items(a)) is not None and (second := _items(b)) is not None:
            if (x is None) != (y is None):
                name = self._rules.names[x is None]
                yield path, IDENTICAL._noting(f"Only {name} has names, so parts go by position.")
            yield from self._sequences(first, second, path)
        elif type(a) is not type(b):
            yield path, self._other_types(a, b)
        elif a is not b and _is_plain_object(a):
            yield from self._records(Record(vars(a)), Record(vars(b)), path)
        elif a is b or a == b:
            yield path, IDENTICAL
        else:
            first_name, second_name = self._rules.names
            shown = f"{shortened(repr(a))} in {first_name}, and {shortened(repr(b))}"
            yield path, Comparison("values", (f"The value is {shown} in {second_name}.",), count=1)

    def _ordinations(self, a: Record, b: Record, path: Path) -> Findings:
        """Compare two ordinations. An axis may point the other way, but then in all their parts."""
        tolerance = self._rules.tolerance
        b, changes = axes.aligned_record(a, b, tolerance) if tolerance else (b, [])
        if changes:
            yield path, Comparison("close", tuple(changes))
        for place, report in _Walk(self._rules, self._depth, turns_axes=False)._records(a, b, path):
            yield place, report if report or tolerance else report._adding(axes.NEEDS_TOLERANCE)

    def _records(self, a: Record, b: Record, path: Path) -> Findings:
        keys = paired_keys(a, b)
        is_mixed = a.is_result != b.is_result and bool(keys)
        for key, other in keys.items():
            x, y = a.parts[key], b.parts[other]
            is_extra = is_mixed and (key in a.extras or other in b.extras)
            if not (is_extra and (x is None or y is None)):
                yield from self.findings(x, y, (*path, key))
        sides = zip((a, b), (keys.keys(), {*keys.values()}), self._rules.names, strict=True)
        for record, shared, name in sides:
            alone = [key for key in record.parts if key not in shared]
            if is_mixed:  # R's lists leave out what is NULL, and hold more than our results.
                alone = [k for k in alone if record.parts[k] is not None and k not in record.extras]
            if alone and is_mixed and not record.is_result:
                yield (
                    path,
                    IDENTICAL._noting(f"Not compared, as only {name} has it: {some(alone)}."),
                )
            elif alone:
                line = f"Only {name} has {some(alone, repr)}."
                yield path, Comparison("labels", (line,), count=len(alone))

    def _sequences(self, a: Sequence[Any], b: Sequence[Any], path: Path) -> Findings:
        if len(a) != len(b):
            first, second = self._rules.names
            line = f"There are {counted(len(a), 'item')} in {first}, and {len(b):,} in {second}."
            yield path, Comparison("shape", (line,))
        for at, (x, y) in enumerate(zip(a, b, strict=False)):
            yield from self.findings(x, y, (*path, at))

    def _grids(self, a: Grid, b: Grid, path: Path) -> Comparison:
        quickly = self._rules._replace(explains=False)
        nested = partial(compare_values, rules=quickly, depth=self._depth + len(path) + 10)
        report = compare_grids(a, b, self._rules, nested)
        may_turn = self._turns_axes and self._rules.tolerance and report.kind == "values"
        if may_turn and (aligned := axes.aligned_grid(a, b)):
            rest = compare_grids(a, aligned[0], self._rules, nested)
            if rest.identical:
                return Comparison("close", (aligned[1],), rest.notes)
            return rest._adding(aligned[1])
        return report

    def _distances(self, a: Any, b: Any, path: Path) -> Comparison:
        """A `Dist` may stand against its condensed vector, or its square form."""
        if isinstance(a, Dist) and isinstance(b, Dist):
            return compare_distances(a, b, self._rules)
        d, other = (a, as_grid(b)) if isinstance(a, Dist) else (b, as_grid(a))
        if other is not None and other.shape == (d.n, d.n):
            square = as_grid(as_matrix(d))
            assert square is not None
            return self._grids(*((square, other) if d is a else (other, square)), path)
        if other is not None and len(other.shape) == 1:
            n, cells = (1 + math.isqrt(1 + 8 * other.height)) // 2, other.cells(0)
            if pair_count(n) == other.height and cells.kind == "numbers":
                condensed = Dist(cells.values[:, 0], n if other.height else min(d.n, 1))
                x, y = (d, condensed) if d is a else (condensed, d)
                return compare_distances(x, y, self._rules)
        return self._other_types(a, b)

    def _other_types(self, a: Any, b: Any) -> Comparison:
        first, second = self._rules.names
        line = f"The types differ: {_described(a)} in {first}, and {_described(b)} in {second}."
        return Comparison("type", (line,))


def _items(value: Any) -> Sequence[Any] | None:
    if (record := as_record(value)) is not None:
        return None if record.is_result else [*record.parts.values()]
    if isinstance(value, np.ndarray) and value.ndim and value.dtype == object:
        return list(value)
    return value if isinstance(value, Sequence) and not isinstance(value, str | bytes) else None


def _sorted(value: Any) -> Any:
    """A set, or the vector that is compared with one, as a sorted list."""
    if not isinstance(value, Set):
        if (grid := as_grid(value)) is None or len(grid.shape) > 1:
            return value
        value = grid.column(0).tolist()
    return sorted(value, key=lambda x: (0, x) if isinstance(x, int | float) else (1, str(x)))


def _is_plain_object(value: Any) -> bool:
    """An instance with attributes, and no `==` of its own."""
    has_equality = any("__eq__" in vars(base) for base in type(value).__mro__[:-1])
    is_code = callable(value) or isinstance(value, ModuleType)
    return bool(getattr(value, "__dict__", None)) and not (has_equality or is_code)


def _described(value: Any) -> str:
    if value is None:
        return "None (NULL)"
    if isinstance(value, Digest):
        return repr(value)
    if is_tree(value):
        return "a tree"
    if isinstance(value, Dist):
        return f"a Dist of {counted(value.n, 'observation')}"
    is_list = isinstance(value, list | tuple)
    grid = None if is_list else as_grid(value)
    size = f" of {counted(len(value), 'item')}" if is_list else f" ({grid.size})" if grid else ""
    return f"{type(value).__name__}{size}"


def _spelled(path: Path) -> str:
    return "".join(f"[{key!r}]" for key in path) or "the top"
