import random
import struct
from decimal import Context, Decimal
from types import FunctionType

import numpy as np
import pytest
from numba import njit

from pyhclust._arithmetic import decimal
from pyhclust._arithmetic.decimal import NA, WORD, parse_decimals, parse_word
from pyhclust._arithmetic.long_double import software
from pyhclust._runtime.jit import helper
from tests.exact import assert_same_bits


def parse(texts):
    return parse_decimals("".join(f"{text}\0" for text in texts).encode(), len(texts))


def digits(rng, count):
    return "".join(rng.choices("0123456789", k=count))


def six_decimals(rng):
    return f"{rng.uniform(-10, 10):.6f}"


def printed_double(rng):
    value = rng.gauss(0, 1) * 10.0 ** rng.randint(-12, 25)
    return format(value, rng.choice([".15g", ".17g", ".18e", ".20f", ".0f"]))


def any_double(rng):
    return repr(struct.unpack("d", struct.pack("Q", rng.randrange(0x7FF << 52)))[0])


def any_shape(rng):
    whole, fraction = (digits(rng, rng.choice([0, 1, 3, 9, 19, 30])) for _ in range(2))
    exponent = rng.choice(["", f"e{rng.randint(-30, 30)}", f"E{rng.randint(-400, 400):+04}"])
    return f"{rng.choice(['', '-', '+'])}{whole or '0'}.{fraction}{exponent}"


def tiny(rng):
    text = "0" * rng.choice([0, 3]) + digits(rng, rng.choice([3, 15, 17, 40]))
    return f"{text[0]}.{text[1:]}e{rng.randint(-326, -266)}"


def near_halfway(rng):
    """Where R's two roundings part from one, so that any other grouping shows."""
    value = rng.uniform(1, 10) * 10.0 ** rng.choice([rng.randint(-5, 30), rng.randint(-308, -280)])
    middle = Decimal(value) + Decimal(np.spacing(value)) / 2
    return f"{Context(prec=rng.choice([17, 18, 18, 19, 20, 22])).plus(middle):e}"


@pytest.mark.parametrize(
    "draw", [six_decimals, printed_double, any_double, any_shape, tiny, near_halfway]
)
def test_numbers_have_the_bits_of_read_csv(r, draw):
    rng = random.Random(1)
    texts = [draw(rng) for _ in range(40_000)]
    expected = r("read.csv(text = lines)$x", lines="\n".join(["x", *texts]))
    assert_same_bits(parse(texts).values, expected)


def test_extremes_have_the_bits_of_read_csv(r):
    rng = random.Random(2)
    texts = [
        *("1.", ".5", "-0.0", "1e400", "-1e-400", "1e5000", "1e-5000", "0e5000", "1e99999999999"),
        *("1e-99999999999", "4.9e-324", "2.4e-324", "2.5e-324", "9007199254740993", " 1.5 "),
        *(
            "1.7976931348623157e308",
            "1.7976931348623158e308",
            "9223372036854775807",
            "1e22",
            "1e23",
        ),
    ]
    for count in (300, 310, 1000, 3990):
        long = digits(rng, count)
        texts += [long, f"0.{long}", f"{long}e-{count + 305}", f"0.{'0' * count}123e{count}"]
    assert_same_bits(parse(texts).values, r("read.csv(text = c('x', lines))$x", lines=texts))


@pytest.mark.parametrize("threshold", ["_TINY_NUMBER", "_TINY_POWER"])
def test_each_threshold_is_where_r_has_it(r, threshold):
    """Near halfway, the ways on the two sides of a threshold give other doubles."""
    rng, texts = random.Random(4), []
    for _ in range(20_000):
        value = rng.uniform(1, 10) * 10.0 ** rng.randint(-304, -284)
        middle = Decimal(value) + Decimal(np.spacing(value)) * Decimal(rng.uniform(0.498, 0.502))
        texts.append(f"{Context(prec=20).plus(middle):e}")
    expected = r("read.csv(text = c('x', lines))$x", lines=texts)
    assert_same_bits(parse(texts).values, expected)

    cells = np.frombuffer("".join(f"{text}\0" for text in texts).encode(), np.uint8)
    exponents = np.array([int(text.partition("e")[2]) - 19 for text in texts])
    for shift in (-1, 1):
        moved = {threshold: getattr(decimal, threshold) + shift}
        moved["_times_ten_to_the"] = helper(with_globals(decimal._times_ten_to_the, moved))
        numbers = parse(texts)
        settle = njit(with_globals(decimal._settle, moved))
        settle(cells, np.arange(len(texts)), numbers, exponents, software.zero(64))
        assert 0 < (numbers.values != expected).sum() < len(texts) / 10


def with_globals(compiled, changes):
    return FunctionType(compiled.py_func.__code__, compiled.py_func.__globals__ | changes)


def test_the_reported_number_differs_from_python():
    assert parse(["6.310724"]).values[0] == float.fromhex("0x1.93e2e6ea85448p+2") != 6.310724


def test_the_same_texts_are_numbers_as_in_r(r):
    rng = random.Random(3)
    texts = [
        *("1D5", "1d5", "1L", "1_0", "Inf", "-inf", "+INFINITY", "NaN", "-nan", "NAN", "NA", "-NA"),
        *("0x10", "0X1.8", "-0x1.8p-3", "0x.8p1", "0x", "0x1p", "0x0.012688b70e62bp-1022", "NA1"),
        *("0x1.fffffffffffffp+1023", "0x1.000000000000081", "0x1.fffffffffffffp-1022", "\uff11"),
        *{
            "".join(rng.choices("0159.e+- ", k=rng.randint(1, 6))).strip() or "0"
            for _ in range(4000)
        },
    ]
    read = "lapply(texts, type.convert, as.is = TRUE)"
    is_number = r(f"!vapply({read}, is.character, TRUE)", texts=texts)
    expected = r("suppressWarnings(as.numeric(texts))", texts=texts)
    values, kinds, _ = parse(texts)
    ours = [parse_word(t) if k == WORD else v for t, v, k in zip(texts, values, kinds, strict=True)]
    assert [t for t, a, b in zip(texts, ours, is_number, strict=True) if (a is not None) != b] == []
    assert_same_bits([value for value in ours if value is not None], expected[is_number])
    assert kinds[texts.index("NA")] == NA


@pytest.mark.parametrize("text", ["1" * 5000 + "e-5000", "0x1p-1074", "0x1.8.1", "0x1p9999"])
def test_what_r_gets_wrong_is_no_number(text):
    assert parse([text]).kinds[0] == WORD
    assert parse_word(text) is None
