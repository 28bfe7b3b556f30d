"""Run R code in this process, through rpy2.

Only rpy2's low-level interface is used, so converters that the user has switched on have no say.
Values cross as values, never as R code.
"""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._tree.tree import Hclust

_EVALUATE = """function(code, values) {
    warnings <- character()
    keep <- function(w) {
        warnings <<- c(warnings, conditionMessage(w))
        invokeRestart("muffleWarning")
    }
    run <- function() eval(parse(text = code), list2env(values, parent = globalenv()))
    tryCatch(
        list(value = withCallingHandlers(run(), warning = keep), warnings = warnings),
        error = function(e) list(error = conditionMessage(e))
    )
}"""


class RError(RuntimeError):
    """R stopped."""


class RSession:
    """`r("cutree(tree, k)", tree=tree, k=3)` evaluates R code with the given variables."""

    def __init__(self) -> None:
        from rpy2 import rinterface

        rinterface.initr()
        self._r = rinterface
        self._evaluate = rinterface.evalr(_EVALUATE)
        self.warnings: list[str] = []
        self.version: str = self("as.character(getRversion())")[0]

    def __call__(self, code: str, /, **values: Any) -> Any:
        outcome = self._from_r(self._evaluate(self._to_r(code), self._to_r(values)))
        if "error" in outcome:
            raise RError(outcome["error"][0])
        self.warnings = outcome["warnings"]
        return outcome["value"]

    def _to_r(self, value: Any) -> Any:
        r = self._r
        if value is None:
            return r.NULL
        if isinstance(value, dict):
            return r.baseenv["list"](**{name: self._to_r(each) for name, each in value.items()})
        if isinstance(value, Dist):
            attributes = {"Size": value.n, "Labels": value.labels, "method": value.method}
            return self._with(np.asarray(value), {**attributes, "class": "dist"})
        if isinstance(value, Hclust):
            parts = {name.replace("_", "."): part for name, part in vars(value).items()}
            return self._with(parts, {"class": "hclust"})
        if isinstance(value, pd.DataFrame):
            names = r.baseenv["list"](self._to_r(value.index), self._to_r(value.columns))
            return r.baseenv["structure"](self._to_r(value.to_numpy(float)), dimnames=names)
        if isinstance(value, pd.Index):
            return r.StrSexpVector([str(label) for label in value])
        array = np.asarray(value)
        vector_types = {"f": r.FloatSexpVector, "i": r.IntSexpVector, "b": r.BoolSexpVector}
        vector = vector_types.get(array.dtype.kind, r.StrSexpVector)(array.ravel("F").tolist())
        if array.ndim > 1:
            vector.do_slot_assign("dim", r.IntSexpVector(array.shape))
        return vector

    def _with(self, value: Any, attributes: dict[str, Any]) -> Any:
        converted = {name: self._to_r(each) for name, each in attributes.items()}
        return self._r.baseenv["structure"](self._to_r(value), **converted)

    def _from_r(self, value: Any) -> Any:
        """Lists become dicts or lists, text becomes a list, and numbers an array."""
        r = self._r
        if isinstance(value, r.ListSexpVector):
            items = [self._from_r(item) for item in value]
            return items if value.names == r.NULL else dict(zip(value.names, items, strict=True))
        if isinstance(value, r.StrSexpVector):
            return [None if item is r.NA_Character else item for item in value]
        if not isinstance(value, r.FloatSexpVector | r.IntSexpVector | r.BoolSexpVector):
            return None
        array = np.array(value.memoryview()) if len(value) else np.empty(0)
        return array.astype(bool) if isinstance(value, r.BoolSexpVector) else array
