"""Put the cases of tests/recorded to each R. Unlike its neighbours, this needs the test extra."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pyhclust.validation._conformance.checksum import checksum
from r_reference.environments import CHECKOUT
from r_reference.platforms import PLATFORMS, R
from tests.recorded.answers import GROUPS, cases_of, write_checksums
from tests.recorded.case import Case

_R_TYPES = {"b": "logical", "i": "integer", "f": "double"}


def answers(r: R, cases: Sequence[Case]) -> list[np.ndarray]:
    """R's numbers in full, which also shows where a checksum differs."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        lines = []
        for number, case in enumerate(cases):
            inputs = ", ".join(
                f"{name} = {_saved(value, folder)}" for name, value in case.inputs.items()
            )
            lines.append(f"save_answer(with(list({inputs}), {{ {case.r} }}), '{number}.answer')")
        (folder / "cases.R").write_text("\n".join(lines), encoding="utf-8")
        r.run(CHECKOUT / "r_reference" / "answers.R", cwd=folder)
        return [np.fromfile(folder / f"{number}.answer") for number in range(len(cases))]


def _saved(value: object, folder: Path) -> str:
    """The R code that reads the value back. An input that cases share is saved once."""
    array, file = np.asarray(value), folder / f"{id(value)}.input"
    if array.dtype.kind == "U":
        np.savetxt(file, array, "%s")
        return f"readLines('{file.name}')"
    if not file.exists():
        array.astype(float).ravel("F").tofile(file)
    shape = f"c{array.shape}" if array.ndim > 1 else "NULL"
    return f"read_input('{file.name}', '{_R_TYPES[array.dtype.kind]}', {shape})"


def record(group: str) -> None:
    cases = cases_of(group)
    print(f"Recording {len(cases)} cases of {group}", file=sys.stderr)
    checksums = {name: list(map(checksum, answers(r(), cases))) for name, r in PLATFORMS.items()}
    write_checksums(group, [case.name for case in cases], checksums)


if __name__ == "__main__":
    if set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"The groups are {', '.join(GROUPS)}.")
    for chosen in sys.argv[1:] or GROUPS:
        record(chosen)
