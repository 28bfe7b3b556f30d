import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyhclust import Generator, rnorm, runif, sample, set_seed
from pyhclust._arithmetic.target import UNFUSED
from pyhclust._tables.random.normal import quantiles
from pyhclust.validation._session import RError
from tests.exact import assert_same_bits

SAMPLERS = {"Rejection": None, "Rounding": "3.5"}


def assert_sample_matches(r, kind, seed, n, size, replace=False, prob=None):
    """The uniform number after the sample shows that both sides have used the same draws."""
    expected = r(
        """set.seed(seed, sample.kind = kind)
        drawn <- c(sample(n, size, replace, prob), runif(1))
        RNGkind(sample.kind = "default")
        drawn""",
        seed=seed, kind=kind, n=float(n), size=size, replace=replace, prob=prob,
    )  # fmt: skip
    generator = Generator(seed, r_version=SAMPLERS[kind])
    assert_same_bits([*generator.sample(n, size, replace, prob), *generator.runif(1)], expected)


@pytest.mark.parametrize("seed", [0, 1, -7, 2.9, 2**31 - 1, 1 - 2**31])
def test_mixed_draws_follow_r(r, seed):
    code = (
        "set.seed(seed); c(runif(70000), rnorm(70001), sample(9), runif(5, -2, 3), rnorm(5, 1, 3))"
    )
    set_seed(seed)
    ours = [runif(70000), rnorm(70001), sample(9), runif(5, -2, 3), rnorm(5, 1, 3)]
    assert_same_bits(np.concatenate(ours), r(code, seed=seed))


def test_quantiles_match_r_far_into_the_tails(r):
    tail = np.geomspace(2.0**-60, 0.5, 5000)
    p = np.concatenate([tail, 1 - tail[tail > 2.0**-53], [0.075, 0.925]])
    ours = np.empty_like(p)
    quantiles(p, ours, UNFUSED)
    assert_same_bits(ours, r("qnorm(p)", p=p))


parameters = st.lists(st.sampled_from([0.0, 1.0, -2.5, 7.1, np.inf, -np.inf, np.nan]), max_size=4)


@given(st.sampled_from(["runif", "rnorm"]), st.integers(0, 9), parameters, parameters)
def test_parameters_are_recycled_and_skipped_as_in_r(r, name, n, a, b):
    code = "set.seed(1); c(get(name)(n, a, b), runif(1))"
    expected = r(code, name=name, n=n, a=np.array(a), b=np.array(b))
    generator = Generator(1)
    if r.warnings and n:
        with pytest.warns(UserWarning, match="draws are NaN"):
            ours = getattr(generator, name)(n, a, b)
    else:
        ours = getattr(generator, name)(n, a, b)
    assert_same_bits([*ours, *generator.runif(1)], expected)


def test_a_vector_stands_for_its_length():
    assert [len(runif(n)) for n in ([5, 5, 5], [4], [], 2.9)] == [3, 4, 0, 2]


@pytest.mark.parametrize("kind", SAMPLERS)
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    ("n", "size"),
    [(1, 1), (2, 2), (10, 0), (10, 1), (256, 256), (2**15, 99),
     (2**15 + 1, 99), (70000, 70000), (10**7, 9), (10**7 + 1, 40000), (2**31 - 1, 99), (2**31, 99),
     (2**31 + 1, 99), (10**10, 99), (2**49 + 1, 99), (4.5e15, 99)],
)  # fmt: skip
def test_even_samples_match_r(r, kind, replace, n, size):
    assert_sample_matches(r, kind, 3, n, size, replace)


@pytest.mark.parametrize("kind", SAMPLERS)
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("n", [1, 2, 3, 8, 33, 200, 201, 270, 1500])
def test_weighted_samples_match_r(r, kind, replace, n):
    rng = np.random.default_rng(n)
    tied = np.append(rng.integers(0, 4, n - 1), 1.0)
    for prob in (np.ones(n), np.full(n, 0.1), tied, rng.random(n), rng.random(n) ** 40):
        for size in (0, 1, 3 * n if replace else np.count_nonzero(prob)):
            assert_sample_matches(r, kind, n, n, size, replace, prob)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(("n", "size"), [(4.5, 1), (4.5, 4), (2**24 + 0.5, 1), (2**24 + 0.5, 9)])
def test_a_fraction_as_the_population(r, replace, n, size):
    assert_sample_matches(r, "Rejection", 3, n, size, replace)


def test_old_r_keeps_the_fraction():
    # From R 3.4.1: set.seed(1); table(sample(4.5, 1000, TRUE))
    drawn = Generator(1, r_version="3.4").sample(4.5, 1000, True)
    assert np.bincount(drawn).tolist() == [0, 220, 236, 210, 216, 118]


def test_values_and_labels_are_sampled(r):
    order = r("set.seed(5); sample(4)") - 1
    frame = pd.DataFrame(np.arange(16).reshape(4, 4), list("wxyz"), list("abcd"))
    assert Generator(5).sample(frame["a"]).equals(frame["a"].iloc[order])
    assert Generator(5).sample(frame).equals(frame.iloc[:, order])
    assert Generator(5).sample(pl.DataFrame(frame.to_dict("list"))).columns == list(
        frame.columns[order]
    )
    assert Generator(5).sample(list("abcd")).tolist() == ["abcd"[i] for i in order]
    assert_same_bits(Generator(5).sample(range(4)), order)
    for x in (frame.to_numpy(), [6], [0.5], [True]):
        assert_same_bits(Generator(5).sample(x), r("set.seed(5); sample(x)", x=x))
    assert len(sample([])) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": 3, "size": 4}, "replace=True"),
        ({"x": 3, "size": -1}, "size"),
        ({"x": [], "size": 1, "replace": True}, "0 values are too few"),
        ({"x": 5e15, "size": 1}, "at most"),
        ({"x": 3, "prob": [1, 2]}, "2 probabilities for 3"),
        ({"x": 3, "prob": [1, -2, 1]}, "value 2"),
        ({"x": 3, "prob": [1, 1, np.nan]}, "value 3"),
        ({"x": 3, "prob": [1, 0, 1]}, "above zero"),
        ({"x": 2, "prob": [0, 0], "replace": True}, "above zero"),
    ],
)
def test_sample_stops_where_r_does(r, arguments, message):
    with pytest.raises(RError):
        r("do.call(sample, arguments)", arguments=arguments)
    with pytest.raises(ValueError, match=message):
        sample(**arguments)


def test_other_bad_arguments():
    for seed in (2**31, np.nan):
        with pytest.raises(ValueError, match="seed"):
            set_seed(seed)
    with pytest.raises(TypeError, match="seed"):
        set_seed("one")
    with pytest.raises(TypeError, match="sequence"):
        sample({1, 2})
    with pytest.raises(ValueError, match="count"):
        rnorm(-1)
    with pytest.raises(MemoryError):
        runif(10**14)


def test_generators_are_independent_and_can_be_copied():
    set_seed(1)
    generator = Generator(1)
    assert_same_bits(generator.rnorm(3), rnorm(3))
    copies = [copy.deepcopy(generator), pickle.loads(pickle.dumps(generator))]
    expected = runif(3)
    for each in (generator, *copies):
        assert_same_bits(each.runif(3), expected)


def test_a_draw_of_exactly_zero(r):
    """A word of the Twister's state that is 0 comes out as 0."""
    generator = Generator(1)
    state = generator._stream._twister.state
    state["state"]["key"][2], state["state"]["pos"] = 0, 1
    generator._stream._twister.state = state
    expected = r(
        "set.seed(1); s <- replace(.Random.seed, c(2, 5), 1:0); .Random.seed <<- s; runif(3)"
    )
    assert expected[1] < 2**-32
    assert_same_bits(generator.runif(3), expected)
