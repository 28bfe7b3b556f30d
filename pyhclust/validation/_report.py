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
    """`is_port` says that the first value is an R script's, and the second its Python port's.

    Without `explains`, no time is spent on looking for a cause.
    """

    names: Names = ("a", "b")
    tolerance: float = 0.0
    is_port: bool = False
    explains: bool = True


class Cause(NamedTuple):
    """A short name for programs, and sentences for people."""

    name: str
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. It prints its explanation, and is true if the values agree.

    They agree if they are `identical`, or within a tolerance that was asked for. `kind` says how
    they differ, and `cause` why, if that was found. `path` has the keys that lead to the first
    part that differs. In that part, `count` values differ, by at most `largest`, and `where` names
    the first of them. `notes` says what was let pass, such as labels that only one side has.

    For trees, `first_difference` is the first step, from 1, whose merge or height differs, and
    `differing_k` has each `k` for which `cutree` gives other clusters.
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
        """With a cause that is more exact than the one that it has."""
        return self if cause is None else replace(self._adding(cause.text), cause=cause.name)

    def _adding(self, *lines: str) -> Self:
        return replace(self, lines=self.lines + lines)

    def _noting(self, *notes: str) -> Self:
        return replace(self, notes=tuple(dict.fromkeys(filter(None, self.notes + notes))))


IDENTICAL = Comparison("identical", ("The values are identical.",))
