"""What a comparison is asked, and what it answers."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from pyhclust._runtime.arrays import Ints

Names = tuple[str, str]
Kind = Literal[
    "identical",
    "close",
    "type",
    "shape",
    "labels",
    "values",
    "observations",
    "heights",
    "order",
    "tie",
    "tree",
]


class Rules(NamedTuple):
    """How to compare.

    `is_port` says that the first value is an R script's, and the second its Python port's. Without
    `explains`, no time is spent on looking for a cause.
    """

    names: Names = ("a", "b")
    tolerance: float = 0.0
    is_port: bool = False
    explains: bool = True


class Cause(NamedTuple):
    """Why two values differ: a short name for programs, and sentences for people."""

    name: str
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. It prints its explanation, and is true if the values agree.

    | Attribute | Meaning |
    | --- | --- |
    | `identical` | No bit and no label differs. Values also agree within a given tolerance. |
    | `kind`, `cause` | How the values differ, and why if that was found |
    | `path` | The keys that lead to the first part that differs |
    | `where`, `count`, `largest` | In that part: the first place, how many, and the widest gap |
    | `notes` | What was let pass, such as labels that only one side has |
    | `explanation` | The text that it prints |
    | `first_difference` | For trees, the first step, from 1, whose merge or height differs |
    | `differing_k` | For trees, each `k` for which `cutree` gives other clusters |

    >>> from pyhclust.validation import compare
    >>> report = compare([1, 2, 4], [1, 2, 5])
    >>> bool(report), report.kind, report.count, report.largest
    (False, 'values', 1, 1.0)
    """

    kind: Kind
    lines: tuple[str, ...]
    notes: tuple[str, ...] = ()
    cause: str | None = None
    path: tuple[object, ...] = ()
    where: str | None = None
    count: int = 0
    largest: float | None = None
    first_difference: int | None = None
    differing_k: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def identical(self) -> bool:
        return self.kind == "identical"

    @property
    def explanation(self) -> str:
        return "\n".join(self.lines + self.notes)

    def __bool__(self) -> bool:
        return self.kind in ("identical", "close")

    def __repr__(self) -> str:
        return self.explanation

    def _because(self, cause: Cause | None) -> Self:
        if cause is None:
            return self
        return replace(self._adding(cause.text), cause=self.cause or cause.name)

    def _instead(self, cause: Cause | None) -> Self:
        """The report with this cause in place of the vaguer one that it has."""
        return self if cause is None else replace(self._adding(cause.text), cause=cause.name)

    def _adding(self, *lines: str) -> Self:
        return replace(self, lines=self.lines + lines)

    def _noting(self, *notes: str) -> Self:
        return replace(self, notes=tuple(dict.fromkeys(filter(None, self.notes + notes))))


IDENTICAL = Comparison("identical", ("The values are identical.",))
