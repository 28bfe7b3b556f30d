"""Numbers read from text: of every length and size, and next to halfway between two doubles."""

import io
import math
from decimal import Context, Decimal

import numpy as np

from pyhclust import read_csv
from tests.recorded.case import Case, draws, reals

_COUNT = 1500
_EDGES = """
    1.7976931348623157e308 1.7976931348623158e308 1.797693134862315708e308 1.79769313486231571e308
    1e308 1e5000 0e999 0e9999 0e-9999 -0.0 1e-5000 1e-9999 1e-323 2.5e-324 4.9406564584124654e-324
    2.2250738585072014e-308 6.310724
"""


def _between(seed, low, high):
    return (draws(seed, high - low + 1, _COUNT) + low).tolist()


def _digits(seed, fewest, most):
    rows = (draws(seed, 10, _COUNT, most) + ord("0")).astype(np.uint8)
    lengths = _between(seed + 100, fewest, most)
    return [row[:length].tobytes().decode() for row, length in zip(rows, lengths, strict=True)]


def _numbers(seed, fewest, most, exponents=None):
    """One digit before the point, and the others after it."""
    texts = [f"{digits[0]}.{digits[1:]}" for digits in _digits(seed, fewest, most)]
    if exponents is None:
        return texts
    return list(map("{}e{}".format, texts, _between(seed + 200, *exponents)))


def _halfway(seed, lowest_power, highest_power):
    values = np.ldexp(reals(seed, _COUNT), _between(seed + 100, lowest_power, highest_power))
    exact = Context(prec=1200)
    sums = [exact.add(Decimal(x), Decimal(math.nextafter(x, math.inf))) for x in values.tolist()]
    places = _between(seed + 200, 17, 50)
    return [f"{exact.divide(x, 2):.{count}e}" for x, count in zip(sums, places, strict=True)]


def _read(text):
    return read_csv(io.StringIO("\n".join(["x", *text])), header=True, sep=",")["x"]


def cases():
    zeros = ["0" * count for count in _between(1, 280, 330)]
    texts = {
        "six places": [f"{number / 10**6:.6f}" for number in draws(2, 10**7, 30_000).tolist()],
        "15 digits": _numbers(3, 15, 15, (-30, 30)),
        "17 digits": _numbers(4, 17, 17),
        "any exponent": _numbers(5, 2, 19, (-290, 290)),
        "whole": [f"1{digits}" for digits in _digits(6, 14, 40)],
        "long": _numbers(7, 18, 80),
        "hundreds of digits": _numbers(8, 280, 420)[:200],
        "leading zeros": list(map("0.{}{}".format, zeros, _digits(9, 1, 20))),
        "tiny": _numbers(10, 2, 21, (-330, -285)),
        "tiny and whole": list(map("{}e{}".format, _digits(11, 1, 40), _between(12, -360, -285))),
        "huge": _numbers(13, 2, 21, (290, 310)),
        "halfway": _halfway(14, -20, 100),
        "halfway at any size": _halfway(15, -900, 900),
        "halfway and tiny": _halfway(16, -1070, -900),
        "edges": [*_EDGES.split(), f"1{'0' * 400}e-400", f"1{'0' * 308}", f"1.{'0' * 310}"],
    }
    for name, text in texts.items():
        yield Case(f"read_csv/{name}", "read.csv(text = c('x', text))$x", _read, {"text": text})
