"""The opening lines of a report on many values."""

from collections.abc import Sequence

import numpy as np

from pyhclust._inputs.labels import Labels, name_of
from pyhclust.validation._comparing.labels import in_one_spelling
from pyhclust.validation._comparing.scan import Tally
from pyhclust.validation._report import IDENTICAL, Comparison, Rules
from pyhclust.validation._wording import counted


def agreement(tally: Tally, total: int, noun: str, rules: Rules) -> Comparison:
    """The report for values of which none is beyond the tolerance."""
    if not tally.inexact:
        return IDENTICAL
    line = f"Within the tolerance of {rules.tolerance:g}: {_differ(tally.inexact, total, noun)}"
    return Comparison(
        "close", (f"{line}{tally.extent}.",), count=tally.inexact, largest=tally.largest
    )


def differing_values(
    tally: Tally,
    total: int,
    noun: str,
    where: str | None,
    shown: Sequence[str],
    rules: Rules,
    confinement: str = "",
) -> Comparison:
    """The report for values that differ. `shown` has the first such value from each side."""
    beyond = f" beyond the tolerance of {rules.tolerance:g}" if rules.tolerance else ""
    values = f"{shown[0]} in {rules.names[0]}, and {shown[1]} in {rules.names[1]}"
    if where is None:
        lines = [f"The {noun} is {values}: they differ{beyond}{tally.extent.removeprefix(',')}."]
    else:
        lines = [
            f"{_differ(tally.count, total, noun)}{beyond}{tally.extent}.",
            f"{'It is' if tally.count == 1 else 'The first is'} at {where}: {values}.",
            confinement,
        ]
    largest = tally.largest or None
    return Comparison(
        "values", tuple(filter(None, lines)), where=where, count=tally.count, largest=largest
    )


def differing_labels(a: Labels, b: Labels, noun: str, rules: Rules) -> Comparison:
    """The report for labels of equal length that are not the same."""
    assert a is not None
    assert b is not None
    first, second = (np.asarray(labels, object) for labels in in_one_spelling(a, b, rules))
    others = np.flatnonzero(first != second)
    where = f"{noun} {others[0] + 1}"
    x, y = (name_of(labels, int(others[0])) for labels in (a, b))
    lines = (
        f"{_differ(len(others), len(a), f'{noun} label')}.",
        f"{where.capitalize()} is {x} in {rules.names[0]}, and {y} in {rules.names[1]}.",
    )
    return Comparison("labels", lines, where=where, count=len(others))


def _differ(count: int, total: int, noun: str) -> str:
    return f"{count:,} of {counted(total, noun)} differ{'s' * (count == 1)}"
