"""The process that holds R: it answers pickled requests from standard input until that closes.

It runs as a script and imports only rpy2. Once NumPy has loaded the system's C++ library, pip's
rpy2 can no longer load conda's R, which needs a newer one.
"""

import os
import pickle
import signal
import sys
from typing import Any

# The stats namespace leads to base before the workspace and the attached packages, so neither
# can mask `dist`, `hclust` or `scale`.
_EVALUATE = """function(code, values) {
    warnings <- character()
    keep <- function(w) {
        warnings <<- c(warnings, conditionMessage(w))
        invokeRestart("muffleWarning")
    }
    scope <- list2env(values, parent = asNamespace("stats"))
    run <- function() eval(parse(text = code, encoding = "UTF-8"), scope)
    tryCatch(
        list(value = withCallingHandlers(run(), warning = keep), warnings = warnings),
        error = function(e) list(error = conditionMessage(e), warnings = warnings)
    )
}"""


class _EmbeddedR:
    """R through rpy2's low-level interface, which has no converters. Nodes are as in `_values`."""

    def __init__(self) -> None:
        from rpy2 import rinterface as r
        from rpy2.rinterface_lib import callbacks

        callbacks.consolewrite_warnerror = callbacks.consolewrite_print = sys.stderr.write
        r.initr()
        self._r = r
        self._evaluate = r.evalr(_EVALUATE, envir=r.baseenv)
        self._numbers: dict[str, Any] = {
            "double": (r.FloatSexpVector, "d"),
            "integer": (r.IntSexpVector, "i"),
            "logical": (r.BoolSexpVector, "i"),
        }

    def evaluate(self, folder: str, code: Any, values: Any) -> Any:
        os.chdir(folder)
        return self._from_r(self._evaluate(self._to_r(code), self._to_r(values)))

    def _to_r(self, node: Any) -> Any:
        r = self._r
        kind, data, attributes = node
        if kind == "NULL":
            return r.NULL
        if kind == "list":
            value = r.ListSexpVector([self._to_r(item) for item in data])
        elif kind == "character":
            value = r.StrSexpVector([r.NA_Character if text is None else text for text in data])
        else:
            vector, code = self._numbers[kind]
            value = vector.from_memoryview(memoryview(data).cast(code))
        if not attributes:
            return value
        converted = {name: self._to_r(each) for name, each in attributes.items()}
        return r.baseenv["structure"](value, **converted)

    def _from_r(self, value: Any) -> Any:
        r = self._r
        if isinstance(value, r.ListSexpVector):
            return "list", [self._from_r(item) for item in value], self._attribute(value, "names")
        if isinstance(value, r.StrSexpVector):
            return "character", [None if text is r.NA_Character else text for text in value], {}
        for kind, (vector, _) in self._numbers.items():
            if isinstance(value, vector):
                data = bytearray(value.memoryview().tobytes("F") if len(value) else b"")
                return kind, data, self._attribute(value, "dim")
        return "NULL", None, {}

    def _attribute(self, value: Any, name: str) -> dict[str, Any]:
        return {name: self._from_r(value.do_slot(name))} if name in value.list_attrs() else {}


def _serve() -> None:
    # Whatever R reads or prints must stay out of the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    r = None
    while requests.peek(1):
        request = pickle.load(requests)
        try:
            if r is None:
                r = _EmbeddedR()
                signal.signal(signal.SIGINT, signal.SIG_IGN)  # The caller handles Ctrl-C.
            answer = r.evaluate(*request)
        except Exception as error:
            answer = f"{type(error).__name__}: {error}"
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    _serve()
