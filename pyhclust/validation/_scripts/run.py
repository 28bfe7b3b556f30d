"""What running a script leaves behind, in either language."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

# How many of a loop's first rounds are compared, besides its last. Recordings depend on it.
ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Assignment:
    """One value that a variable took. `turn` is its place among all those of its script.

    It `is_fresh` if it was not made from the variable's last value. It `is_positions` if R's
    `order`, `which` or the like made it. `uses` has the names in its statement, if they are known.
    """

    name: str
    value: Any
    line: int
    turn: int
    is_fresh: bool
    is_counter: bool = False
    is_positions: bool = False
    uses: frozenset[str] = frozenset()


class Stop(NamedTuple):
    """The error that ended a script."""

    message: str
    line: int | None


class ScriptRun(NamedTuple):
    path: Path
    source: str
    assignments: list[Assignment]
    stop: Stop | None

    def histories(self) -> dict[str, list[Assignment]]:
        found = defaultdict(list)
        for assignment in self.assignments:
            found[assignment.name].append(assignment)
        return dict(found)

    def code_at(self, line: int) -> str:
        return "".join(self.source.split("\n")[line - 1 : line]).strip()
