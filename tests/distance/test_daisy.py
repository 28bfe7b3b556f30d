import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyhclust import agnes, daisy, diana, dist, hclust, options, read_csv, validation
from pyhclust.validation import assert_identical
from tests.cases import TAME_VALUES, WILD_VALUES, tables
from tests.exact import assert_same_bits, assert_same_tree
from tests.linkage.test_routes import ROUTES, force
from tests.surveys import survey

# R's result and how many warnings it gives, or nothing if it stops. Text is R's factor of it.
DAISY = """
if (is.data.frame(x)) x[] <- lapply(x, function(v) if (is.character(v)) factor(v) else v)
count <- 0
note <- function(w) {
  count <<- count + !grepl("non-missing|coercion", conditionMessage(w))
  invokeRestart("muffleWarning")
}
d <- tryCatch(
  withCallingHandlers(do.call(cluster::daisy, c(list(x), given)), warning = note),
  error = function(e) NULL
)
list(d, count)
"""


def assert_matches_r(r, x, **given):
    theirs, count = r(DAISY, x=x, given=given)
    if theirs is None:
        with pytest.raises(ValueError, match=r"column|weights"):
            daisy(x, **given)
        return None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ours = daisy(x, **given)
    assert_same_bits(ours, theirs)
    assert_identical(ours, theirs)
    assert (ours.metric, ours.types, len(caught)) == (theirs.metric, theirs.types, count)
    return ours


@pytest.mark.parametrize(
    "given", [{}, {"metric": "manhattan", "stand": True}, {"stand": True}, {"metric": "gower"}]
)
@pytest.mark.parametrize(
    "name", ["cluster::flower", "cluster::plantTraits", "cluster::votes.repub", "MASS::survey"]
)
def test_real_tables(r, name, given):
    assert assert_matches_r(r, r(name), **given) is not None


@pytest.mark.parametrize(
    "given",
    [
        {"type": {"asymm": 3}},
        {"type": {"asymm": [1, 3], "ordratio": 7}},
        {"type": {"symm": ["V1", "V2"], "asymm": "V1", "logratio": "V8", "ordratio": [7, 8]}},
        {"type": {"factor": "V4", "ordered": "V5", "numeric": [7, 8]}},
        {"weights": [0.1, 1, 0, 3, 0.7, 1, 2, 1 / 3]},
        {"weights": [1, -1, 0, 0, 0, 0, 0, 0]},
        {"weights": 0.3},
        {"weights": [1, 2]},
        {"type": {"symm": "V4"}},
        {"type": {"asymm": "V7"}},
        {"type": {"asymm": "V9"}},
        {"type": {"asymm": 9}},
    ],
)
def test_types_and_weights(r, given):
    assert_matches_r(r, r("cluster::flower"), **given)


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize("switch", ["warnBin", "warnAsym", "warnConst"])
@pytest.mark.parametrize(
    ("column", "given"),
    [
        ([3, 4] * 5, {}),
        ([True, False] * 5, {}),
        ([1] * 10, {"type": {"symm": 1}}),
        ([1] * 10, {"stand": True}),
    ],
)
def test_each_warning_has_its_switch(r, column, given, switch, on):
    x = pd.DataFrame({"a": column, "b": range(10)})
    assert_matches_r(r, x, **given, **{switch: on, "warnType": not on})


@settings(max_examples=200)
@given(n=st.integers(2, 14), width=st.integers(1, 7), seed=st.integers(0, 10**6), data=st.data())
def test_mixed_tables_with_ties_and_gaps(r, n, width, seed, data):
    x = survey(n, width, seed, gaps=data.draw(st.sampled_from([0, 0.1, 0.5])))
    x["anchor"] = np.arange(1, n + 1) / 7
    keys = st.sampled_from(["symm", "asymm", "logratio", "ordratio"])
    columns = st.lists(st.sampled_from(list(x.columns)), min_size=1, max_size=2, unique=True)
    weights = st.lists(st.sampled_from([0, 0.1, 1, 3]), min_size=width + 1, max_size=width + 1)
    optional = {
        "type": st.dictionaries(keys, columns, min_size=1, max_size=2),
        "weights": weights,
        "stand": st.booleans(),
        "metric": st.sampled_from(["euclidean", "manhattan", "gower"]),
    }
    assert_matches_r(r, x, **data.draw(st.fixed_dictionaries({}, optional=optional)))


@settings(max_examples=150)
@given(
    x=tables(TAME_VALUES + WILD_VALUES[:2]),
    metric=st.sampled_from(["euclidean", "manhattan", "gower"]),
    stand=st.booleans(),
)
def test_any_numbers(r, x, metric, stand):
    x = np.column_stack([x, np.arange(len(x))])
    assert_matches_r(r, x, metric=metric, stand=stand)


@pytest.mark.parametrize("route", ROUTES)
def test_trees_on_every_route(r, route, monkeypatch):
    force(monkeypatch, ROUTES[route][0])
    d = daisy(survey(150, 6, gaps=0.05), warnType=False)
    for method in ("single", "average", "ward.D2"):
        assert_same_tree(hclust(d, method), r("hclust(d, m)", d=d, m=method))


def test_trees_name_the_metric_as_in_r(r):
    d = daisy(r("cluster::flower"))
    for build in (hclust, agnes, diana):
        theirs = r(f"library(cluster); {build.__name__}(daisy(flower))")
        assert_identical(build(d), theirs)
        assert build(d).dist_method == theirs.dist_method


@pytest.mark.parametrize(
    ("columns", "given"),
    [
        ({"a": [1, None, 2], "b": [None, 1, 2]}, {}),
        ({"a": [1, None, 2], "b": [3, 1, 2]}, {"weights": [1, 0]}),
        ({"a": [1, None, 2], "b": [0, 0, 1]}, {"type": {"asymm": "b"}}),
    ],
)
def test_rows_with_nothing_to_compare_are_named(columns, given):
    with pytest.raises(ValueError, match=r"(rows 1 and 2|row 2) is missing"):
        hclust(daisy(pd.DataFrame(columns), "gower", **given))


def test_a_tree_needs_no_matrix():
    x = survey(5000, 8, gaps=0.02)
    with options(memory=2**25):
        tree = hclust(daisy(x, warnType=False), "average")
        with pytest.raises(MemoryError):
            np.asarray(daisy(x, warnType=False))
    assert_same_tree(tree, hclust(daisy(x, warnType=False) * 1, "average"))


def test_every_form_of_a_table():
    cells = {"n": [1.5, None, 4, 2], "t": ["b", "a", None, "b"], "l": [True, False, None, False]}
    cells["o"] = ["low", "high", "mid", None]
    levels = ["low", "mid", "unused", "high"]
    x = pd.DataFrame(cells).astype({"o": pd.CategoricalDtype(levels, ordered=True)})
    forms = [
        x.astype({"n": "Float64", "t": "string", "l": "boolean"}),
        x.astype({"n": object, "t": "category"}),
        pl.DataFrame(cells, strict=False).cast({"o": pl.Enum(levels), "t": pl.Categorical}),
    ]
    for form in forms:
        assert_same_bits(daisy(form, warnType=False), daisy(x, warnType=False))
    rows = [list(row)[:3] for row in zip(*cells.values(), strict=True)]
    for form in (rows, np.array(rows, object)):
        assert_same_bits(daisy(form, warnType=False), daisy(x.iloc[:, :3], warnType=False))


@pytest.mark.parametrize("name", ["flower", "agriculture"])
def test_it_prints_pickles_and_crosses(r, name):
    d = daisy(r(f"library(cluster); {name}"))
    printed = r(f"capture.output(daisy({name}))").tolist()
    assert repr(d).splitlines() == [line.rstrip() for line in printed]
    assert repr(pickle.loads(pickle.dumps(d))) == repr(r("d", d=d)) == repr(d)
    assert r(f"identical(d, daisy({name}))", d=d)
    assert r(f"identical(d, daisy({name})^2)", d=d**2)


X = pd.DataFrame({"a": [1.0, 2, 4], "b": ["x", "y", "x"]}, list("pqr"))


@pytest.mark.parametrize(
    ("x", "given", "message"),
    [
        (X.assign(c=pd.date_range("2020", periods=3)), {}, "column 'c' of x holds dates"),
        (X.assign(c=[1.5, "n/a", 2]), {}, "column 'c' of x mixes text, such as 'n/a' in row 'q'"),
        (X, {"type": {"binary": "b"}}, "key 'binary'"),
        (X, {"type": {"factor": "a"}}, "would not change column 'a'"),
        (X, {"type": {"symm": 0}}, "count from 1 to 2"),
        (X, {"weights": [1, np.nan]}, "column 'b'"),
        (X, {"weights": pd.Series({"b": 1, "a": 2})}, "another order"),
        (X, {"metric": "maximum"}, "metric must be one of"),
        (np.eye(3), {"type": {"logratio": 1}}, "no column names"),
        ([[5, 1], [5, None], [5, 1]], {"metric": "gower"}, "row 2, column 2"),
        (dist([1, 2, 3]), {}, "is a Dist"),
    ],
)
def test_bad_input_is_named(x, given, message):
    with pytest.raises(ValueError, match=message):
        daisy(x, **given)


@pytest.mark.filterwarnings("ignore:.*logical")
@pytest.mark.parametrize("gap", ["FALSE", "NA"])
def test_logicals_from_a_file(r, tmp_path, gap):
    path = tmp_path / "pets.csv"
    path.write_text(f"size,barks\n1.5,TRUE\n2,FALSE\n4,FALSE\n7,{gap}\n9,TRUE\n")
    code = "c(cluster::daisy(read.csv(path)[-1, ]))"
    assert_same_bits(daisy(read_csv(path)[1:]), r(code, path=path))
    code = "c(cluster::daisy(transform(read.csv(path), barks = barks * 3)))"
    assert_same_bits(
        daisy(read_csv(path).assign(barks=lambda x: x["barks"] * 3)), r(code, path=path)
    )


PETS = "size,barks,tame\n1.5,TRUE,0\n2,FALSE,1\n4,FALSE,1\n7,{},0\n9,TRUE,1\n"


@pytest.fixture(params=["FALSE", "NA"])
def pets(request, tmp_path):
    path = tmp_path / "pets.csv"
    path.write_text(PETS.format(request.param))
    return path


def test_logicals_from_a_workbook(r, pets):
    book = pets.with_suffix(".xlsx")
    pd.read_csv(pets).to_excel(book, index=False)
    assert_matches_file(r, read_csv(book), pets)


def assert_matches_file(r, x, path, change="NULL", **given):
    code = f"x <- read.csv(path); {change}; c(cluster::daisy(x, warnType = FALSE))"
    assert_same_bits(daisy(x, warnType=False, **given), r(code, path=path))


def test_logicals_that_get_a_gap(r, pets):
    x = read_csv(pets)
    x["barks"] = x["barks"].mask(x["size"] == 9)
    assert_matches_file(r, x, pets, "x$barks[5] <- NA")


@pytest.mark.parametrize(
    ("step", "change"),
    [
        (lambda x: x.rename(columns={"barks": "loud"}), "NULL"),
        (lambda x: x[["size", "barks"]].merge(x[["size", "tame"]]), "NULL"),
        (lambda x: x[["size", "barks"]].join(x["tame"]), "NULL"),
        (lambda x: x.drop(columns="barks").join(x["barks"][:4])[x.columns], "x$barks[5] <- NA"),
        (lambda x: pd.concat([x[:2], x[2:].reset_index(drop=True)], ignore_index=True), "NULL"),
        (lambda x: x.astype({"barks": float}), "x$barks <- x$barks + 0"),
    ],
)
def test_logicals_stay_logicals_until_they_are_converted(r, pets, step, change):
    assert_matches_file(r, step(read_csv(pets)), pets, change)


def test_a_column_of_nothing_is_logical(r, pets):
    pd.read_csv(pets).assign(barks=None).to_csv(pets, index=False)
    assert_matches_file(r, read_csv(pets), pets)
    assert_same_tree(agnes(read_csv(pets)), r("cluster::agnes(read.csv(path))", path=pets))


def test_the_advice_for_a_column_that_is_not_numeric(r, pets):
    x = read_csv(pets)
    x["tame"] = pd.Categorical(x["tame"].map({0: "no", 1: "yes"}))
    declared = {"numeric": ["barks", "tame"]}
    with pytest.raises(ValueError, match=r"float\), after .map"):
        daisy(x, type=declared)
    x["barks"] = x["barks"].astype(float)
    x["tame"] = x["tame"].map({"no": 0, "yes": 1}).astype(float)
    assert_matches_file(r, x, pets, "x$barks <- x$barks + 0", type=declared)


@pytest.mark.live_r
def test_logicals_from_a_file_are_verified_as_such(pets):
    validation.assert_matches_r(read_csv(pets), metric="gower")
