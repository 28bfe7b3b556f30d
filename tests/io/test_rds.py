"""Objects cross to R and back."""

import datetime
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyhclust import Dist, Hclust, cutree, dist, hclust, read_csv, read_rdata, read_rds, write_rds
from pyhclust.validation import assert_identical
from tests.exact import assert_same_bits, assert_same_tree

TREE = "hclust(dist(USArrests), 'average')"
SAME_APART_FROM_CALL = """
    uncalled <- function(x) {
        if (inherits(x, "hclust")) x["call"] <- list(NULL)
        if (inherits(x, "dist")) attr(x, "call") <- NULL
        if (identical(class(x), "list")) x[] <- lapply(x, uncalled)
        x
    }
    identical(readRDS(path), uncalled(EXPECTED), num.eq = FALSE)
"""


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "object.rds")


@pytest.fixture
def from_r(r, path):
    def read(code, options="compress = TRUE"):
        r(f"saveRDS({code}, path, {options})", path=path)
        return read_rds(path)

    return read


@pytest.fixture
def is_in_r(r, path):
    def check(value, code, **options):
        write_rds(value, path, **options)
        return bool(r(SAME_APART_FROM_CALL.replace("EXPECTED", code), path=path)[0])

    return check


@pytest.mark.parametrize(
    "code",
    [
        TREE,
        "hclust(dist(1:2))",
        "hclust(as.dist(1 - cor(mtcars)), 'centroid')",
        f"`$<-`({TREE}, labels, 50:1)",
        f"`$<-`({TREE}, labels, USArrests$Murder)",
        f"`$<-`({TREE}, labels, c(NA, state.abb[-1]))",
        f"`$<-`({TREE}, labels, state.region)",
        "hclust(dist(iris[iris$Sepal.Width > 3, 1:4]))",
        "dist(USArrests, 'minkowski', diag = TRUE, p = 3)",
        "dist(rbind(c(1, NA), c(NA, 2), 3:4), upper = TRUE)",
        "as.dist(1 - cor(mtcars))",
        "dist(1)",
        "as.matrix(mtcars)",
        "volcano",
        "scale(USArrests)",
        "scale(diag(3))",
        "eurodist",
        "UScitiesD",
        "cluster::daisy(iris)",
        "as.hclust(cluster::agnes(USArrests))",
        "as.hclust(as.dendrogram(hclust(eurodist)))",
        "table(cyl = mtcars$cyl, mtcars$gear)",
        "table(iris$Species)",
        "tapply(mtcars$mpg, mtcars$cyl, mean)",
        "EuStockMarkets",
        "BOD",
        "na.omit(airquality)",
        "matrix(c(1L, NA, 3:6), 2)",
        "matrix(c(TRUE, NA, FALSE, TRUE), 2, dimnames = list(c('a', 'a'), NULL))",
        "matrix(c(1L, NA, 3:6), 2, dimnames = list(NULL, letters[1:3]))",
        "matrix(c('a', NA, 'NA', ''), 2, dimnames = list(x = 1:2, y = 3:4))",
        "matrix(0, 0, 2, dimnames = list(NULL, c('a', 'b')))",
        "array(1:24, 2:4)",
        f"cutree({TREE}, 2:4)",
        f"cutree({TREE}, 3)",
        "c(1, NA, NaN, Inf, -Inf, -0, 5e-324)",
        "c(a = NA, b = NaN, a = 1)",
        "c(a = 1L, NA)",
        "c(TRUE, NA, FALSE)",
        "NA",
        "NA_integer_",
        "NA_character_",
        "c('a', NA, 'NA', '')",
        "c(a = 'x', b = NA)",
        "c(1i, 2)",
        "NULL",
        "numeric()",
        "integer()",
        "logical()",
        "character()",
        "factor(c('b', NA, 'a'), c('b', 'a', 'unused'))",
        "factor(c(x = 'a', y = 'b'), ordered = TRUE)",
        "1:5",
        "5:-2",
        "3e9:(3e9 + 4)",
        "sort(c(b = 3, a = 1))",
        "sort(c(3L, 1L, 2L))",
        "as.character(c(100000L, NA, -1L))",
        "as.character(c(1e5, 123456, 0.1 + 0.2, 1 / 3, 1e-4, 1e15, 2^60, NA, NaN, -Inf, -0))",
        "addNA(factor(c('b', NA, 'a')))",
        "data.frame(f = addNA(factor(c('a', NA, 'b'))), day = .Date(c(0, Inf, NA)))",
        "data.frame(at = .POSIXct(c(-Inf, 1.5, NA), 'Asia/Tokyo'))",
        "as.difftime(c(1.5, NA, Inf), units = 'secs')",
        "Titanic",
        "iris3",
        "kmeans(iris[1:4], iris[c(1, 51, 101), 1:4])",
        "kmeans(USArrests, USArrests[1:2, ], algorithm = 'Lloyd')",
        "kmeans(c(0, 1, 5), c(0, 5))",
        "prcomp(USArrests, scale. = TRUE)",
        "t.test(cars$speed)",
        "`attr<-`(cluster::silhouette(rep(1:2, 25), dist(cars)), 'call', NULL)",
        "replace(paste0('gene', 1:9e4), c(7, 500, 6e4), iconv('\\u00e3', 'UTF-8', 'latin1'))",
        "rep(c('123456789', NA, '\\t\\t', 'Z\\u00fc', '', strrep('x', 2313)), 500)",
        "iris",
        "mtcars",
        "airquality",
        "esoph",
        "head(iris)",
        "iris[c(5, 3, 100), ]",
        "iris[0, ]",
        "iris[, 0]",
        "data.frame()",
        "data.frame(a = c(NA, NaN), a = c('x', NA), b = c(NA, TRUE), check.names = FALSE)",
        "data.frame(day = as.Date(c('2024-02-29', NA, '1600-01-01')))",
        "data.frame(at = as.POSIXct(c('2024-02-29 10:30:15.25', NA), tz = 'Europe/Paris'))",
        "`$<-`(data.frame(a = 1:2), b, list(1:3, 'x'))",
        "structure(iris, class = c('tbl_df', 'tbl', 'data.frame'))",
        f"list(tree = {TREE}, inner = list(1, 'a', NULL, list()), none = NULL)",
        "list(a = 1, a = 2, 3, 4)",
        "list(NULL)",
        "setNames(list(), character())",
        "c('Z\\u00fcrich', iconv('S\\u00e3o Paulo', 'UTF-8', 'latin1'), '\\u6771\\U0001f600')",
    ],
)
def test_round_trip_is_identical(from_r, is_in_r, code):
    assert is_in_r(from_r(code), code)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        "compress = FALSE",
        "compress = 'gzip'",
        "compress = 'bzip2'",
        "compress = 'xz'",
        "compress = 'zstd'",
        "ascii = TRUE",
    ],
)
def test_every_format_is_read(r, from_r, is_in_r, path, options, version):
    labels = "c('Z\\u00fcrich', iconv('S\\u00e3o Paulo', 'UTF-8', 'latin1'), 'a \"b\"?\\\\\\n')"
    code = f"list(tree = hclust(dist(setNames(c(0.5, 2, 7), {labels}))), x = c(NA, NaN, -Inf))"
    options = f"{options}, version = {version}"
    value = from_r(code, options)
    assert list(value["tree"].labels) == ["Zürich", "São Paulo", 'a "b"?\\\n']
    assert is_in_r(value, code)

    r(f"saved <- {code}; save(saved, file = path, {options})", path=path)
    assert is_in_r(read_rdata(path)["saved"], code)


@pytest.mark.parametrize("option", ["ascii = NA", "xdr = FALSE"])
def test_hexadecimal_and_native_binary_are_read(r, is_in_r, path, option):
    code = "list(airquality, c(pi, NA, NaN, -Inf), 1i)"
    r(f"writeBin(serialize({code}, NULL, {option}), path)", path=path)
    assert is_in_r(read_rds(path), code)


def test_decimal_text_has_the_bits_that_r_reads(r, from_r, path):
    values = from_r("sin(1:20000) * 10^(-20:19)", "ascii = TRUE")
    assert_same_bits(values, r("readRDS(path)", path=path))


@pytest.mark.parametrize("compress", [False, True, "gzip", "bzip2", "xz", "zstd"])
def test_every_compression_is_written(is_in_r, compress):
    assert is_in_r([1.5, 2], "c(1.5, 2)", compress=compress)


def test_objects_have_their_python_types(r, from_r):
    tree, d = from_r(TREE), from_r("dist(USArrests, 'man')")
    assert isinstance(tree, Hclust)
    assert_same_tree(tree, r(TREE))
    assert (tree.labels[0], tree.method, tree.dist_method) == ("Alabama", "average", "euclidean")
    assert isinstance(d, Dist)
    assert_same_bits(d, r("c(dist(USArrests, 'man'))"))
    assert (d.n, d.labels[-1], d.method) == (50, "Wyoming", "manhattan")
    pd.testing.assert_frame_equal(
        from_r("data.frame(a = c(1.5, NA), b = c(NA, 2L), c = c('x', NA), d = factor(2:1))"),
        pd.DataFrame(
            {
                "a": [1.5, np.nan],
                "b": pd.array([None, 2], "Int32"),
                "c": ["x", None],
                "d": pd.Categorical(["2", "1"]),
            }
        ),
    )
    assert from_r("matrix(1:6, 2)").tolist() == [[1, 3, 5], [2, 4, 6]]
    assert from_r("table(c('a', 'b', 'b'))").to_dict() == {"a": 1, "b": 2}


@pytest.mark.filterwarnings("error")
def test_na_is_a_quiet_nan(from_r):
    assert np.isnan(from_r("c(NA, NaN)") + 1).all()


def test_a_scaled_column_is_a_column(r, from_r):
    frame = from_r("`$<-`(cars, speed, scale(cars$speed))")
    assert_same_bits(frame["speed"], r("c(scale(cars$speed))"))


@pytest.mark.parametrize("code", ["USArrests", "cars", "head(cars)", "cars[c(9, 2, 30), ]"])
def test_our_results_are_rs_own_objects(from_r, is_in_r, code):
    d = dist(from_r(code))
    assert is_in_r(d, f"dist({code})")
    assert is_in_r(hclust(d), f"hclust(dist({code}))")
    assert is_in_r(cutree(hclust(d), k=2), f"cutree(hclust(dist({code})), 2)")


def test_r_prints_plots_and_cuts_our_tree(r, from_r, path):
    tree = hclust(dist(from_r("USArrests")), "ward.D2")
    write_rds(tree, path)
    clusters = r(
        """tree <- readRDS(path)
        capture.output(print(tree))
        pdf(NULL)
        plot(tree)
        rect.hclust(tree, 4)
        plot(as.dendrogram(tree))
        dev.off()
        cutree(tree, 4)""",
        path=path,
    )
    assert r.warnings == []
    np.testing.assert_array_equal(cutree(tree, k=4), clusters)


@pytest.mark.parametrize(
    "code", ["agnes(cars)", "diana(cars)", "as.dendrogram(hclust(dist(cars)))"]
)
def test_trees_from_other_functions_are_read(r, from_r, code):
    r("library(cluster)")
    assert_same_tree(from_r(f"as.hclust({code})"), r(f"as.hclust({code})[1:3]"))


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (3, "3L"),
        ("a", "'a'"),
        (np.float32(0.5), "0.5"),
        (range(3), "0:2"),
        ([1, None], "c(1L, NA)"),
        ([1, 2.5, pd.NA], "c(1, 2.5, NA)"),
        ([True, None], "c(TRUE, NA)"),
        (["a", np.nan], "c('a', NA)"),
        ([1, "a"], "list(1L, 'a')"),
        ([[1, 2], [3, None]], "rbind(1:2, c(3L, NA))"),
        ([np.ones(2), np.ones(2)], "list(c(1, 1), c(1, 1))"),
        (pd.to_timedelta([90], "s"), "as.difftime(90, units = 'secs')"),
        ([[1, 2], [3]], "list(1:2, 3L)"),
        ([2**31, -(2**31)], "c(2^31, -2^31)"),
        (np.array([-(2**31)], np.int32), "-2^31"),
        (np.array([np.nan, 1], ">f8"), "c(NA, 1)"),
        (np.array(["é", "b"]), "c('\\u00e9', 'b')"),
        (np.arange(6, dtype=np.uint8).reshape(2, 3), "rbind(0:2, 3:5)"),
        (np.ma.array([1, 2], mask=[True, False]), "c(NA, 2L)"),
        (np.ma.array([[1.0, 2.0]], mask=[[True, False]]), "cbind(NA, 2)"),
        (pd.array([0.5, None], "Float64"), "c(0.5, NA)"),
        (pd.array(["a", None], "string"), "c('a', NA)"),
        (pd.Categorical([10, 2]), "factor(c(10, 2))"),
        ([datetime.date(2024, 2, 29)], "as.Date('2024-02-29')"),
        (pd.Timestamp("2024-02-29 10:00"), "as.POSIXct('2024-02-29 10:00', tz = 'UTC')"),
        (pd.Series([1.0, 2.0], [7, 8]), "c(`7` = 1, `8` = 2)"),
        (pd.DataFrame([[1.0, 2.0]]), "data.frame(V1 = 1, V2 = 2)"),
        (pd.DataFrame({"a": ["x", "y"]}, ["r", "s"]), "data.frame(a = c(r = 'x', s = 'y'))"),
        (
            pl.DataFrame({"a": [0.5, None], "b": ["x", None]}),
            "data.frame(a = c(0.5, NA), b = c('x', NA))",
        ),
        ({1: None}, "list(`1` = NULL)"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_python_values_in_r(is_in_r, value, code):
    assert is_in_r(value, code)


def test_logicals_among_numbers_are_numbers(is_in_r):
    """pandas makes objects of a table's rows when its columns have several types."""
    text = "id,size,yes\na,1.5,TRUE\nb,2,FALSE\nc,3,NA\n"
    x, theirs = (
        read_csv(io.StringIO(text), row_names=1),
        f"read.csv(text = {text!r}, row.names = 1)",
    )
    assert is_in_r(x.T, f"as.data.frame(t({theirs}))")
    assert is_in_r(x.loc["a"], f"unlist({theirs}['a', ])")
    assert is_in_r(x.to_numpy(), f"unname(as.matrix({theirs}))")


def test_a_matrix_that_gains_text_becomes_a_data_frame(from_r, is_in_r):
    frame = from_r("cbind(a = 1:2)").assign(b=["x", "y"])
    assert is_in_r(frame, "data.frame(a = 1:2, b = c('x', 'y'))")


@pytest.mark.parametrize(
    "code",
    [
        "x$z <- scale(x$speed)",
        "x$z <- scale(x)",
        "x$z <- cbind(1:4, c(NA, 2:4))",
        "x$z <- matrix(letters[1:8], 4, dimnames = list(LETTERS[1:4], NULL))",
        "x$z <- data.frame(a = factor(c('p', 'q')), b = 1:4)",
        "x <- aggregate(dist ~ speed, x, quantile)",
    ],
)
def test_a_column_that_is_a_table_is_spread(from_r, code):
    made = f"x <- cars[1:4, ]; {code}"
    spread = from_r(f"{{{made}; x}}")
    flat = from_r(f"{{{made}; do.call(data.frame, c(x, check.names = FALSE))}}")
    assert_identical(spread, flat.reset_index(drop=True))


def test_attributes_do_not_outlive_their_meaning(from_r, is_in_r):
    table = from_r("scale(cbind(a = 1:3))")
    assert is_in_r(table * 2, "cbind(a = c(-2, 0, 2))")
    table["b"] = 0.0
    assert is_in_r(table, "cbind(a = c(-1, 0, 1), b = 0)")


def test_unmarked_text_needs_its_encoding(r, path):
    r("saveRDS(rawToChar(as.raw(c(0x53, 0xe3, 0x6f))), path, version = 2)", path=path)
    with pytest.raises(ValueError, match=r"is not utf-8\. Name its encoding"):
        read_rds(path)
    assert read_rds(path, encoding="cp1252").tolist() == ["São"]
    assert r('iconv(readRDS(path), "cp1252", "UTF-8")', path=path).tolist() == ["São"]


def test_unsupported_objects_do_not_hide_the_rest(r, path):
    unsupported = {
        "plain_function": "function(x, ...) x + 1",
        "compiled": "compiler::cmpfun(function(x) { for (i in x) y <- function(a = 1) i; y })",
        "long_call": "compiler::cmpfun(as.function(list(as.call(c(quote(c), 1:3000, quote(x))))))",
        "from_base": "lapply",
        "primitive": "sum",
        "special": "`if`",
        "env": "list2env(list(a = 1:3, f = mean))",
        "chain": "Reduce(function(e, i) new.env(FALSE, e), 1:1000, emptyenv())",
        "package": "as.environment('package:stats')",
        "formula": "reformulate(paste0('x', 1:2000))",
        "s4": "methods::getClass('numeric')",
        "generic": "methods::getGeneric('show')",
        "bytes": "as.raw(1:5)",
        "pointer": "methods::new('externalptr')",
        "expression": "expression(a + b)",
        "deep": "Reduce(function(inner, i) list(inner), 1:1500, 1)",
        "malformed": f"`$<-`({TREE}, order, 1:3)",
    }
    values = "".join(f"{name} <- {code}\n" for name, code in unsupported.items())
    r(
        f"""local({{
            {values}
            for (i in 1:2000) assign(paste0("v", i), i)
            tree <- {TREE}
            save(list = c(names, paste0("v", 1:2000), "tree"), file = path)
        }})""",
        path=path,
        names=list(unsupported),
    )
    with pytest.warns(UserWarning, match="left out of") as caught:
        variables = read_rdata(path)
    assert list(variables) == [*(f"v{i}" for i in range(1, 2001)), "tree"]
    assert_same_tree(variables["tree"], r(TREE))
    assert all(f" {name} (" in str(caught[0].message) for name in unsupported)


def test_an_unsupported_item_of_a_list_is_none(from_r):
    with pytest.warns(UserWarning, match=r"\$b\[\[1\]\] \(a function has no form in Python\)"):
        value = from_r("list(a = 'kept', b = list(sum))")
    assert value == {"a": ["kept"], "b": [None]}


def test_an_empty_workspace(r, path):
    r("save(list = character(), file = path)", path=path)
    assert read_rdata(path) == {}
