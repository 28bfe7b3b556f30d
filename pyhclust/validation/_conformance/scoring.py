"""R's recorded answers, and how an implementation scores against them."""

import gzip
import inspect
import json
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.target import platform_of, target_r
from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist, dist
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.scale import scale
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import differ
from pyhclust.validation._compare import compare
from pyhclust.validation._conformance.c_library import differing_functions
from pyhclust.validation._conformance.checksum import checksum

_OUTCOMES = ("identical", "heights", "order", "tie", "tree", "error", "unsupported")
KEY = """heights: only they differ. order: the same tree, with another order of merges or leaves.
tie: a tie broken the other way. tree: a different tree."""
_WHERE = {
    "x86_64": "",
    "linux-aarch64": " on ARM Linux",
    "macos-arm64": " built with the arithmetic of Apple silicon",
}
_ANOTHER_C_LIBRARY = (
    "This system's C library is not the one that made the recordings: it rounds {} otherwise. R "
    "and pyhclust both take these from the system, so whatever uses them (such as base.log1p, "
    "minkowski's pow and rnorm's log) can differ in the last bit from R on Linux with the GNU C "
    "library. To check against an R on this system, use `pyhclust verify`."
)


@dataclass(frozen=True)
class Case:
    """A table, and what R made of it. `scaled` is `None` if R did not scale it."""

    name: str
    x: Floats
    scaled: Floats | None
    metric: str
    p: float
    d: Floats
    trees: dict[str, Hclust]

    @property
    def points(self) -> Floats:
        return self.x if self.scaled is None else self.scaled


class LargeCase(NamedTuple):
    """A table, and for each linkage the checksum of R's tree of its Euclidean distances."""

    name: str
    x: list[list[float]]
    checksums: dict[str, str]


class Suite(NamedTuple):
    r_version: str
    platform: str
    cases: list[Case]
    large_cases: list[LargeCase]
    c_library: dict[str, str]


class Result(NamedTuple):
    """`step` is a linkage, "scale", "dist" or "large"."""

    step: str
    case: str
    outcome: str
    explanation: str = ""


@dataclass(frozen=True)
class Scorecard:
    suite: Suite
    results: list[Result]
    differing_c_functions: Sequence[str] = ()

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.outcome != "identical"]

    def __str__(self) -> str:
        counts: dict[str, Counter[str]] = {}
        for result in self.results:
            counts.setdefault(result.step, Counter())[result.outcome] += 1
        rows = {step: [count[each] for each in _OUTCOMES] for step, count in counts.items()}
        table = pd.DataFrame.from_dict(rows, orient="index", columns=list(_OUTCOMES))
        total, passed = len(self.results), len(self.results) - len(self.failures)
        r = f"R {self.suite.r_version}{_WHERE[self.suite.platform]}"
        paragraphs = [
            table.to_string(),
            f"{passed} of {total} results are identical to those of {r}.",
        ]
        if self.differing_c_functions:
            notice = _ANOTHER_C_LIBRARY.format(", ".join(self.differing_c_functions))
            paragraphs.append(textwrap.fill(notice, 100))
        return "\n\n".join(paragraphs)


def load_suite() -> Suite:
    """That of the platform which `options` has chosen."""
    platform = platform_of(target_r())
    packed = files(__package__).joinpath(f"{platform}.json.gz").read_bytes()
    suite = json.loads(gzip.decompress(packed))
    for case in suite["cases"]:
        for part in ("x", "scaled", "d"):
            case[part] = None if case[part] is None else np.array(case[part], float)
        case["trees"] = {method: Hclust(**parts) for method, parts in case["trees"].items()}
    cases = [Case(**case) for case in suite["cases"]]
    large_cases = [LargeCase(**case) for case in suite["large_cases"]]
    return Suite(suite["r_version"], platform, cases, large_cases, suite["c_library"])


def score_pyhclust() -> Scorecard:
    """Every stage, from the table on, since any might round otherwise on another system."""
    suite = load_suite()

    def measure(case: Case) -> Dist:
        return dist(case.points, case.metric, p=case.p, r_version=suite.r_version)

    results = _trees(suite.cases, lambda case, method: hclust(measure(case), method))
    results += [
        _numbers("scale", case, scale(case.x), case.scaled)
        for case in suite.cases
        if case.scaled is not None
    ]
    results += [_numbers("dist", case, measure(case), case.d) for case in suite.cases]
    results += [result for case in suite.large_cases for result in _large_trees(case)]
    return Scorecard(suite, results, differing_functions(suite.c_library))


def score(implementation: Callable[..., Any]) -> Scorecard:
    """Call `implementation(d, method)` on each case, with `points=` too if it names that."""
    try:
        wants_points = "points" in inspect.signature(implementation).parameters
    except ValueError:  # Compiled functions may have no signature.
        wants_points = False

    def run(case: Case, method: str) -> Any:
        if not wants_points:
            return implementation(case.d.copy(), method)
        is_plain = case.metric == "euclidean" and not np.isnan(case.points).any()
        return implementation(
            case.d.copy(), method, points=case.points.copy() if is_plain else None
        )

    suite = load_suite()
    return Scorecard(suite, _trees(suite.cases, run))


def _trees(cases: list[Case], run: Callable[[Case, str], Any]) -> list[Result]:
    return [_tree(case, method, run) for method in cases[0].trees for case in cases]


def _tree(case: Case, method: str, run: Callable[[Case, str], Any]) -> Result:
    try:
        report = compare(case.trees[method], run(case, method), case.d, names=("R", "the result"))
    except NotImplementedError as error:
        return Result(method, case.name, "unsupported", str(error))
    except (Exception, SystemExit) as error:
        return Result(method, case.name, "error", f"{type(error).__name__}: {error}")
    outcome = "error" if report.kind == "observations" else report.kind
    return Result(method, case.name, outcome, report.explanation)


def _numbers(step: str, case: Case, ours: Any, recorded: Floats) -> Result:
    wrong = np.count_nonzero(differ(ours, recorded))
    return Result(step, case.name, "error" if wrong else "identical", f"{wrong} values differ.")


def _large_trees(case: LargeCase) -> Iterator[Result]:
    for form, d in ("points", dist(case.x)), ("a matrix", as_dist(np.asarray(dist(case.x)))):
        for method, recorded in case.checksums.items():
            name = f"{case.name}, {method} from {form}"
            if checksum(hclust(d, method)) == recorded:
                yield Result("large", name, "identical")
            else:
                yield Result("large", name, "error", "The merges, heights or order are not R's.")
