"""Sums, means, variances, `scale`, `cor`, logarithms and powers."""

import sys
from functools import partial
from itertools import product

import numpy as np

from pyhclust import base, cor, scale
from tests.recorded.case import Case, draws, one_of, reals, with_gaps

_LARGEST = sys.float_info.max
_EXTREMES = [0, 5e-324, -2.2e-308, 1e-162, 1, -1, 1e154, 1e290, _LARGEST, -_LARGEST, np.inf, np.nan]


def _each_column(function, x, **options):
    return [function(column, **options) for column in x.T]


_SUMMARIES = {
    "sum": ("apply(x, 2, sum, na.rm = na_rm)", partial(_each_column, base.sum)),
    "mean": ("apply(x, 2, mean, na.rm = na_rm)", partial(_each_column, base.mean)),
    "var": ("apply(x, 2, var, na.rm = na_rm)", partial(base.var, margin=2)),
    "sd": ("apply(x, 1, sd, na.rm = na_rm)", partial(base.sd, margin=1)),
    "colSums": ("colSums(x, na_rm)", base.colSums),
    "rowSums": ("rowSums(x, na_rm)", base.rowSums),
    "colMeans": ("colMeans(x, na_rm)", base.colMeans),
    "rowMeans": ("rowMeans(x, na_rm)", base.rowMeans),
}
_ELEMENTWISE = ("log", "log2", "log10", "log1p", "exp")


def _cancelling(seed, width):
    """Sums and covariances of which only the roundings are left."""
    half, rest = reals(seed, 6, width), reals(seed + 1, 2, width)
    is_odd = np.arange(width) % 2 == 1
    return np.vstack([half, np.where(is_odd, half, -half), np.where(is_odd, rest, 1e-22 * rest)])


def _tables():
    plain = reals(1, 30, 40) + reals(2, 40)
    return {
        "plain": plain,
        "tenths": draws(3, 30, 50, 40) / 10,
        "gaps": with_gaps(plain),
        "tenths with gaps": with_gaps(draws(4, 9, 40, 20) / 10),
        "wide": reals(17, 12, 200),
        "tall": reals(18, 700, 25),
        "long": reals(5, 5000, 3) + 0.3,
        "long with gaps": with_gaps(draws(6, 1000, 3000, 3) / 10),
        "far from zero": 1e9 + plain,
        "mixed sizes": np.ldexp(plain, draws(7, 240, *plain.shape) - 120),
        "cancelling": _cancelling(8, 40),
        "squares underflow": plain * 1e-160,
        "subnormal": plain * 1e-310,
        "squares overflow": plain * 4e153,
        "huge": plain * 1e300,
        "extremes": one_of(10, _EXTREMES, 3, 150),
    }


def _summary_cases(name, x):
    for (function, (code, python)), na_rm in product(_SUMMARIES.items(), (False, True)):
        if not na_rm or np.isnan(x).any():
            label = f"{function}/{name}{', na.rm' * na_rm}"
            yield Case(label, code, python, {"x": x, "na_rm": na_rm})
    yield Case(f"scale/{name}", "scale(x)", scale, {"x": x})
    yield Case(f"scale/{name}, uncentred", "scale(x, FALSE)", lambda x: scale(x, False), {"x": x})


def _cor_cases(name, x):
    uses = ["everything", "pairwise"]
    methods = ["pearson"]
    if "tenths" in name:
        methods += ["spearman", "kendall"]
    elif "long" in name:
        methods += ["spearman"]
    for method, use in product(methods, uses):
        options, python = (
            f"use = '{use}', method = '{method}'",
            partial(cor, use=use, method=method),
        )
        yield Case(f"cor {method}/{name}, {use}", f"cor(x, {options})", python, {"x": x})
        halves = {"x": x[:, ::2], "y": x[:, 1::2]}
        yield Case(f"cor {method}/{name}, {use}, with y", f"cor(x, y, {options})", python, halves)
    if "gaps" in name:
        python = partial(cor, use="complete")
        code = "cor(x, use = 'complete')"
        yield Case(f"cor pearson/{name}, complete", code, python, {"x": x[:, :5]})


def cases():
    for name, x in _tables().items():
        yield from _summary_cases(name, x)
        yield from _cor_cases(name, x)

    code, python = _SUMMARIES["mean"]
    integers = draws(11, 2**32 - 1, 23, 200) - (2**31 - 1)
    yield Case("mean/integers", code, python, {"x": integers, "na_rm": False})
    half, rest = (3 + reals(12, 500, 20)) * (_LARGEST / 4), (4 + reals(13, 2, 20)) * (_LARGEST / 5)
    inputs = {"x": np.vstack([half, -half[::-1], rest]), "na_rm": False}
    yield Case("mean/an overflowing sum", code, python, inputs)

    # Past 2**53, the sums of products of ranks are no longer exact in doubles.
    ranks = {"x": draws(14, 10**6, 500_000, 1) + draws(15, 10**5, 500_000, 3)}
    for use in "everything", "pairwise":
        code = f"cor(x, use = '{use}', method = 'spearman')"
        python = partial(cor, use=use, method="spearman")
        yield Case(f"cor spearman/half a million rows, {use}", code, python, ranks)

    x = np.r_[12 * np.abs(reals(16, 5000)), 0, 1, 5e-324, 1e300, np.inf, np.nan]
    for name in _ELEMENTWISE:
        yield Case(f"{name}/positive", f"{name}(x)", getattr(base, name), {"x": x}, (name,))
    for p in 2, 0.5, 1.5, -1, 7:
        yield Case(f"power/{p}", "x^p", base.power, {"x": x, "p": p}, ("pow",))
