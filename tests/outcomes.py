"""What a call gives here and in R: its result, or None if it stops, and whether it warns."""

import warnings

_CAUGHT = """warned <- FALSE
note <- function(w) {{ warned <<- TRUE; invokeRestart("muffleWarning") }}
result <- tryCatch(withCallingHandlers({}, warning = note), error = function(e) NULL)
list(result, warned)"""


def outcome(function, **arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(**arguments), bool(caught)
        except ValueError:
            return None, bool(caught)


def outcome_in_r(r, code, **values):
    """NaN crosses as NA, which vegan does not take for a sign of 0 / 0."""
    result, warned = r("x[is.na(x)] <- NA\n" + _CAUGHT.format(code), **values)
    return result, bool(warned)
