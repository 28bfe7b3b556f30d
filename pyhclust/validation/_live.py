"""Run one analysis in pyhclust and in live R, and stop at the first stage that differs."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyhclust._arithmetic.target import target_r
from pyhclust._distance.condensed import pair_count
from pyhclust._distance.dist import Dist
from pyhclust._distance.named import metric_named
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.tables import as_table, as_vector
from pyhclust._options import options
from pyhclust._runtime import memory
from pyhclust._tables.scale import scale as standardise
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.cut import cutree
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import differ, gap
from pyhclust.validation._compare import compare
from pyhclust.validation._comparing.spelling import label_texts
from pyhclust.validation._session import RError, RSession, shared_session
from pyhclust.validation._which_r import doubt_about, following

_Result = TypeVar("_Result")

# Ours, R's, the two ends of the pipe between them, and R's own copy for merging.
_MATRICES_HELD = 5


def assert_matches_r(
    x: Any,
    method: str = "complete",
    metric: str = "euclidean",
    scale: bool = False,
    k: Any = None,
    h: Any = None,
    *,
    p: float = 2,
    members: Any = None,
    r_version: str | None = None,
    r_platform: str | None = None,
) -> None:
    """Run `scale`, `dist`, `hclust` and `cutree` here and in R, and assert that no bit differs.

    `x` is a table, or a `Dist`. `scale` runs only if asked for, and `cutree` only with `k` or `h`.
    `metric` is `dist`'s, `daisy`'s or vegan's, by the names that the commands take, such as "bray".
    pyhclust follows the version and arithmetic of the R that runs, unless `r_version` and
    `r_platform`, or `options`, name others.

    `AssertionError` explains the first stage that differs, or in which only one side stops. If
    both stop, or `hclust` refuses the distances, the input is bad and the error is `ValueError`.

    >>> assert_matches_r([[4, 2], [0, 2], [2, 3], [3, 2], [2, 2]], "average", scale=True, k=2)
    """
    __tracebackhide__ = True
    check = StageCheck(shared_session())
    with options(r_version=r_version, r_platform=r_platform), following(check.r):
        check.analysis(x, method, metric, scale, k, h, given={"p": p}, members=members)


class StageCheck:
    """Each stage gives both sides the same input, and tells `passed` what was identical."""

    def __init__(self, r: RSession, passed: Callable[[str], object] = lambda _: None) -> None:
        self.r, self._passed = r, passed

    def analysis(
        self,
        x: Any,
        method: str,
        metric: str,
        scale: bool,
        k: Any,
        h: Any,
        *,
        given: dict[str, Any],
        members: Any = None,
    ) -> None:
        """Of the arguments that are `given`, the metric gets those that it takes."""
        if not isinstance(scale, bool | np.bool_):
            raise TypeError(f"scale must be True or False, not {scale!r}")
        if isinstance(x, Dist):
            if scale or metric != "euclidean":
                raise ValueError("scale and metric apply to data, but x holds distances")
            d = x._with(x._source, r=target_r())
        else:
            d = self._dist(self._scale(x) if scale else x, metric, given)
        tree = self._hclust(d, method, members)
        if k is not None or h is not None:
            self._cutree(tree, k, h)

    def in_r(self, stage: str, code: str, /, **values: Any) -> Any:
        """R's result for a stage that pyhclust has got through."""
        try:
            return self.r(code, **values)
        except RError as stop:
            raise self.failure(stage, f"pyhclust goes on, but R stops: {stop.reason}") from None

    def table(self, stage: str, ours: Any, theirs: Any, labels: Labels, columns: Labels) -> None:
        theirs = as_table(theirs).values

        def place(at: int) -> str:
            row, column = divmod(at, theirs.shape[1])
            return f"row {name_of(labels, row)}, column {name_of(columns, column)}"

        self._numbers(stage, "values", as_table(ours).values, theirs, place)

    def distances(self, stage: str, d: Dist, theirs: Any) -> None:
        def place(at: int) -> str:
            row_ends = np.cumsum(np.arange(d.n - 1, 0, -1))
            row = int(np.searchsorted(row_ends, at, side="right"))
            other = d.n - int(row_ends[row] - at)
            return f"rows {name_of(d.labels, row)} and {name_of(d.labels, other)}"

        self._numbers(stage, "distances", np.asarray(d), as_vector(theirs, stage), place)

    def labels(self, stage: str, ours: Labels, theirs: Any) -> None:
        texts, theirs = (None if each is None else label_texts(each) for each in (ours, theirs))
        if texts != theirs:
            pairs = zip(texts or [], theirs or [], strict=False)
            first, second = next((pair for pair in pairs if pair[0] != pair[1]), (texts, theirs))
            raise self.failure(stage, f"The labels differ: {first!r:.80}, but {second!r:.80} in R.")

    def failure(self, stage: str, explanation: str) -> AssertionError:
        lines = f"pyhclust and R {self.r.version} first differ at {stage}.", explanation
        return AssertionError("\n".join(filter(None, [*lines, doubt_about(self.r)])))

    def _scale(self, x: Any) -> Any:
        frame = _as_matrix(x)
        ours, theirs = self._both("scale", lambda: standardise(x), "scale(x)", x=frame)
        table = as_table(x)
        self.table("scale", ours, theirs, table.rows, table.columns)
        return ours

    def _dist(self, x: Any, metric: str, given: dict[str, Any]) -> Dist:
        named = metric_named(metric)
        arguments = {name: given.get(name, default) for name, default in named.defaults.items()}
        if not self.r("requireNamespace(package, quietly = TRUE)", package=named.package):
            raise ImportError(f'the metric {metric} needs install.packages("{named.package}") in R')

        def measure() -> Dist:
            return named.measure(x, **arguments)

        is_frame = named.keeps_kinds and isinstance(x, pd.DataFrame)
        frame = x.reset_index(drop=True) if is_frame else _as_matrix(x)
        memory.require(8 * _MATRICES_HELD * pair_count(len(frame)), "comparing with R")
        d, theirs = self._both("dist", measure, named.in_r, x=frame, **arguments)
        if not named.keeps_kinds:  # The labels of a data frame in R may not repeat.
            self.labels("dist", d.labels, theirs.labels)
        self.distances("dist", d, theirs)
        return measure()  # Not yet written out, as `hclust` meets it in a user's own code.

    def _hclust(self, d: Dist, method: str, members: Any) -> Hclust:
        # What pyhclust refuses never reaches R, which distances of 1e300 can crash.
        tree = hclust(d, method, members)
        sizes = None if members is None else as_vector(members, "members")
        given = Dist(np.asarray(d), d.n, _r_labels(d.labels), d.method)
        values = {"d": given, "method": method, "sizes": sizes}
        theirs = self.in_r("hclust", "hclust(d, method, sizes)", **values)
        report = compare(tree, theirs, d, names=("pyhclust", "R"))
        if not report.identical:
            raise self.failure("hclust", report.explanation)
        self.labels("hclust", tree.labels, theirs.labels)
        self._passed(f"hclust: {tree.n - 1:,} merges, their heights and the order are identical")
        return tree

    def _cutree(self, tree: Hclust, k: Any, h: Any) -> None:
        name, given = ("h", h) if k is None else ("k", k)
        cuts = as_vector(given, name)
        code = "as.matrix(cutree(tree, k, h))"
        values = {
            "tree": Hclust(tree.merge, tree.height, tree.order),
            "k": None,
            "h": None,
            name: cuts,
        }
        ours, theirs = self._both("cutree", lambda: cutree(tree, k, h), code, **values)
        columns = pd.Index([f"{name} = {cut:.15g}" for cut in cuts])
        self.table("cutree", ours, theirs, tree.labels, columns)

    def _both(
        self, stage: str, ours: Callable[[], _Result], code: str, /, **values: Any
    ) -> tuple[_Result, Any]:
        try:
            result = ours()
        except ValueError as error:
            try:
                self.r(code, **values)
            except RError as stop:
                raise ValueError(f"{error}. R stops at {stage} too: {stop.reason}") from None
            raise self.failure(stage, f"R goes on, but pyhclust stops: {error}") from None
        return result, self.in_r(stage, code, **values)

    def _numbers(
        self, stage: str, what: str, ours: Any, theirs: Any, place: Callable[[int], str]
    ) -> None:
        if ours.shape != theirs.shape:
            raise self.failure(stage, f"The shape is {ours.shape}, but {theirs.shape} in R.")
        ours, theirs = ours.ravel(), theirs.ravel()
        wrong = np.flatnonzero(differ(ours, theirs))
        if not len(wrong):
            self._passed(f"{stage}: {len(ours):,} {what} are identical")
            return
        at = int(wrong[0])
        finite = wrong[np.isfinite(ours[wrong]) & np.isfinite(theirs[wrong])]
        size = f", by at most {gap(ours[finite], theirs[finite])}" if len(finite) else ""
        raise self.failure(
            stage,
            f"{len(wrong):,} of {len(ours):,} {what} differ{size}. The first, for {place(at)}, is "
            f"{ours[at]:.17g} in pyhclust and {theirs[at]:.17g} in R.",
        )


def _r_labels(labels: Labels) -> Labels:
    return None if labels is None else pd.Index(label_texts(labels), dtype=object)


def _as_matrix(x: Any) -> pd.DataFrame:
    """A table as R's numeric matrix, whose row names may repeat."""
    table = as_table(x)
    frame = pd.DataFrame(table.values, _r_labels(table.rows), _r_labels(table.columns), copy=False)
    frame.attrs["r_class"] = "matrix"
    return frame
