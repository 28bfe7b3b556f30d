"""Medians, quantiles, running sums, rounding and sequences."""

from functools import partial

import numpy as np

from pyhclust import base
from tests.recorded.case import Case, draws, reals


def cases():
    x = np.ldexp(reals(1, 2, 20_000), draws(2, 30, 2, 20_000) - 15)
    yield Case("median/pairs", "apply(x, 2, median)", partial(base.median, margin=2), {"x": x})
    inputs = {"x": x.reshape(20, -1), "constant": 1.4826}
    code = "apply(x, 2, mad, constant = constant)"
    yield Case("mad/columns", code, partial(base.mad, margin=2), inputs)
    inputs = {"x": x[0, :101], "probs": np.abs(reals(3, 2000))}
    yield Case("quantile/any share", "quantile(x, probs)", base.quantile, inputs)
    yield Case("cumsum/mixed sizes", "cumsum(x)", base.cumsum, {"x": x[0]})

    halves = (10 * draws(4, 10**5, 5000) + 5) / 10 ** draws(5, 7, 5000)
    for digits in -2, 0, 1, 2, 5, 12:
        inputs = {"x": np.r_[halves, x[0, :5000]], "digits": digits}
        yield Case(f"round/{digits}", "round(x, digits)", base.round, inputs)
        yield Case(f"signif/{digits}", "signif(x, digits)", base.signif, inputs, ("log10",))

    ends = {"a": -0.7, "b": 1.4}
    code, python = "seq(a, b, by)", lambda a, b, by: base.seq(a, b, by)
    yield Case("seq/by", code, python, ends | {"by": 0.01})
    code, python = "seq(a, b, length.out = 101)", lambda a, b: base.seq(a, b, length_out=101)
    yield Case("seq/length", code, python, ends)
