"""`decostand` and `wisconsin` against the real vegan."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import decostand, options, wisconsin
from pyhclust.validation import compare
from tests.communities import STANDARDISATIONS, communities, survey
from tests.exact import assert_same_bits
from tests.outcomes import outcome, outcome_in_r

pytestmark = pytest.mark.r_package("vegan")

quietly = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@quietly
@pytest.mark.parametrize("name", ["dune", "varespec", "mite", "BCI"])
def test_its_own_data_sets(r, name):
    x = r("x <- get(data(list = name, package = 'vegan')); x", name=name)
    code = "suppressWarnings(vegan::decostand(x, method, pseudocount = 0.5))"
    for method in STANDARDISATIONS:
        report = compare(decostand(x, method, pseudocount=0.5), r(code, x=x, method=method))
        assert report.identical, (method, report)
    assert compare(wisconsin(x), r("vegan::wisconsin(x)", x=x)).identical


@pytest.mark.parametrize("method", STANDARDISATIONS)
@settings(max_examples=40)
@given(x=communities(), margin=st.sampled_from([1, 2]), na_rm=st.booleans())
def test_any_table(r, method, x, margin, na_rm):
    arguments = {"x": x, "method": method, "MARGIN": margin, "na_rm": na_rm}
    code = "vegan::decostand(x, method, MARGIN, na.rm = na_rm, pseudocount = 1)"
    ours, warned = outcome(decostand, **arguments, pseudocount=1)
    theirs, r_warned = outcome_in_r(r, code, **arguments)
    assert (ours is None) == (theirs is None)
    if ours is not None:
        is_turned_by_vegan = method == "rank" and 1 in x.shape
        assert_same_bits(ours, theirs.reshape(x.shape) if is_turned_by_vegan else theirs)
        assert warned == r_warned or not (np.abs(x) < 1e9).all()


@settings(max_examples=40)
@given(x=communities(), na_rm=st.booleans())
def test_wisconsin(r, x, na_rm):
    theirs = outcome_in_r(r, "vegan::wisconsin(x, na_rm)", x=x, na_rm=na_rm)[0]
    assert_same_bits(outcome(wisconsin, x=x, na_rm=na_rm)[0], theirs)


@pytest.mark.parametrize("base", [2, 10, np.e, 1.5, np.inf])
@pytest.mark.parametrize("odd", [3.0, 3.000000001, 2.999999999, 1e-9, 2.0**31, 2.0**31 - 1, 0.7])
def test_logarithms_and_what_counts_as_whole(r, base, odd):
    x = 2 * survey(8, 5)
    x[2, 3] = odd
    ours, warned = outcome(decostand, x=x, method="log", logbase=base)
    theirs, r_warned = outcome_in_r(r, "vegan::decostand(x, 'log', logbase = b)", x=x, b=base)
    assert_same_bits(ours, theirs)
    assert warned == r_warned


@pytest.mark.parametrize(("margin", "shape"), [(1, (6, 40)), (2, (40, 4))])
def test_ranges_from_another_table(r, margin, shape):
    x, whole = survey(6, 4), survey(*shape, seed=3, whole=False)
    theirs = r("vegan::decostand(x, 'range', margin, whole)", x=x, margin=margin, whole=whole)
    assert_same_bits(decostand(x, "range", margin, whole), theirs)


@pytest.fixture
def sites():
    counts = [[1, 0, 3], [0, 0, 0], [2, 1, 0]]
    return pd.DataFrame(counts, ["bog", "rock", "fen"], ["moss", "sedge", "reed"], float)


def test_labels_follow_the_transpose(r, sites):
    x = sites + 1
    theirs = r("vegan::decostand(x, 'chi.square', 2)", x=x)
    assert compare(decostand(x, "chi", 2), theirs).identical
    assert list(theirs.index) == list(x.columns)


@quietly
@pytest.mark.parametrize("method", STANDARDISATIONS)
def test_the_input_is_neither_changed_nor_shared(method):
    x = survey(6, 4, whole=False) + 1
    decostand(x, method)[:] = -1
    assert_same_bits(x, survey(6, 4, whole=False) + 1)
    assert decostand(np.empty((0, 3)), method).shape == (0, 3)


def test_warnings_name_the_cell(sites):
    with pytest.warns(
        RuntimeWarning, match="total gives NaN in row 'rock', column 'moss'"
    ) as caught:
        decostand(sites, "total")
    assert caught[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="negative value in row 'bog', column 'sedge'"):
        decostand(sites - 1, "pa")
    with pytest.warns(RuntimeWarning, match=r"divided by 0\.5"):
        decostand(sites / 2, "log")
    with pytest.warns(RuntimeWarning, match="gives 0 for what is missing, as in row 'bog'"):
        decostand(sites.replace(0, np.nan), "clr", na_rm=True)
    with pytest.warns(RuntimeWarning) as caught:
        wisconsin(sites.assign(sedge=0))
    assert "max gives NaN in row 'bog', column 'sedge'" in str(caught[0].message)


def test_errors_name_the_cause(sites):
    for arguments, message in [
        ((sites, "clr"), r"row 'bog', column 'sedge' of x is not positive"),
        ((sites.replace(3, np.nan), "rank"), "row 'bog', column 'reed', which has no rank"),
        ((sites, "total", 3), "MARGIN must be 1 for rows or 2"),
        ((sites, "range", 2, sites.iloc[:, :2]), "values for the 3 columns of x"),
        ((sites, "range", 2, sites.iloc[:, ::-1]), r"pass range_global\[x.columns\]"),
        ((sites, "r"), "ambiguous"),
        *(((sites, each), f"lacks R's method '{each}'") for each in ("rclr", "rrank", "alr")),
    ]:
        with pytest.raises(ValueError, match=message):
            decostand(*arguments)
    with pytest.raises(TypeError, match="logbase must be a number"):
        decostand(sites, "log", logbase="e")
    with options(memory=1000), pytest.raises(MemoryError):
        decostand(np.ones((20, 20)), "total")
