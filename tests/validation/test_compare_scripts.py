"""How the variables of two scripts are paired, and where a difference is reported."""

from pathlib import Path
from textwrap import dedent

import pytest

from pyhclust.validation import ScriptError, assert_scripts_identical, compare_scripts
from pyhclust.validation._recordings import RecordingError
from tests.validation.scripts import compared, place, recorded, write

live = pytest.mark.live_r


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@live
def test_the_command_prints_a_line_for_each_variable_in_rs_order(command):
    write(
        'z <- 1:3\nn.big <- 2\nprint("from R")\nonly.r <- 1\nlambda <- "é"\ny <- z * 2',
        'lambda_ = "é"\nn_big = 3\nprint("from Python")\nz = [1, 2, 3]\ny = [2, 4, 7]\nmore = 1',
    )
    status, output, _ = command("compare", "a.R", "a.py")
    assert status == 1
    assert output.rpartition("\npyhclust followed the R that answered: R ")[0] == dedent("""\
        z       identical
        n.big   differs    The value is 2 in R, and 3 in Python: they differ by 1.
        lambda  identical
        y       differs    1 of 3 values differs, by 1.

        The first difference is in n.big:
          a.R, line 2:  n.big <- 2
          a.py, line 2: n_big = 3
        The value is 2 in R, and 3 in Python: they differ by 1.

        Only in a.R: only.r
        Only in a.py: more
        """)
    assert command("compare", "a.py", "a.R")[:2] == (1, output)
    assert command("compare", "a.R", "a.py", "--ignore", "n_big,y")[0] == 0
    assert command("compare", "a.R", "a.py", "--ignore", "y", "--tolerance", "n.big=0.5")[0] == 0
    assert command("compare", "a.R", "a.py", "--tolerance", "y=0.5")[0] == 1


@live
@pytest.mark.parametrize(
    ("r_code", "python_code", "given", "message"),
    [
        ("x <- 1", "y = 1", [], "no variable could be compared"),
        ("", "", [], "no variable could be compared"),
        ("for (i in 1:2) {}", "for i in (1, 2): pass", [], "no variable could be compared"),
        ("x <- 1\nif (x) {\n  stop('no')\n}", "x = 1", [], "a.R stopped at line 3: no"),
        ("x <- 1\ny <- (", "x = 1", [], "a.R stopped: a.R:3"),
        ("x <- 1\nquit(status = 3)", "x = 1", [], "a.R stopped at line 2"),
        ("x <- 1", "x = 1\ny = 1 / 0", [], "a.py stopped at line 2: ZeroDivisionError"),
        ("x <- 1", "x = 1\ny = (", [], "a.py stopped at line 2: SyntaxError"),
        ("x <- 1", "x = 1\nraise SystemExit(3)", [], "a.py stopped at line 2: SystemExit: 3"),
        ("x <- 1", "x = 1", ["--ignore", "typo"], "a variable called typo"),
        ("x <- 1", "x = 1", ["--tolerance", "2"], "tolerance is relative"),
        ("x <- 1", "x = 1", ["-C", "nowhere"], "nowhere: No such file"),
    ],
)
def test_the_command_fails_with_2(command, r_code, python_code, given, message):
    write(r_code, python_code)
    status, _, messages = command("compare", "a.R", "a.py", *given)
    assert status == 2
    assert message in messages


@pytest.mark.parametrize(
    ("files", "message"), [(("a.R", "b.R"), "must end in .R"), (("a.R", "b.py"), "b.py: No such")]
)
def test_bad_files(command, files, message):
    write("x <- 1", "x = 1")
    status, output, messages = command("compare", *files)
    assert (status, output) == (2, "")
    assert message in messages


@live
def test_what_came_before_an_error_is_still_compared():
    with pytest.raises(ScriptError) as stop:
        compared(
            "n <- 1\nx <- 1:3\nn <- n + 1\ny <- x[3]", "n = 1\nx = [1, 2]\ny = x[2]\nn = n + 1"
        )
    assert "n  identical" in stop.value.so_far
    assert "The first difference is in x" in stop.value.so_far


@live
def test_a_reassigned_variable_is_blamed_at_the_line_where_it_parts():
    report = compared(
        "x <- c(1, 2)\nx <- x * 2\nx[1] <- 0\nx <- x + 1",
        "import numpy as np\nx = np.array([1, 2])\nx *= 3\nx[0] = 0\nx = x + 1",
    )
    assert place(report) == ("x", 2, 3)
    assert len(report.steps) == 1


@live
def test_other_steps_to_the_same_result_are_no_difference():
    assert compared("x <- 1\nx <- x + 1\nx <- x * 3", "x = 2\nx = x * 2\nx = x + 2").identical


@live
def test_a_name_that_is_used_twice_is_compared_twice():
    assert place(compared("x <- 1\ny <- 0\nx <- 5", "x = 2\ny = 0\nx = 5")) == ("x", 1, 1)
    report = compared("x <- 1\nx <- 5", "x = 5")
    assert report.identical
    assert "Only the last value of x is compared" in str(report)


@live
def test_a_missing_step_is_blamed_on_its_variable_and_not_on_the_next():
    report = compared(
        "x <- c(1, NA, 3)\nx <- x[!is.na(x)]\nn <- length(x)\nx <- c(x, 9)",
        "x = [1, None, 3]\nn = len(x)\nx.append(9)",
    )
    assert place(report) == ("x", 2, 1)
    assert report.first.report.cause == "rows dropped"


@live
def test_a_change_through_another_name_is_seen():
    report = compared("x <- c(1, 2)\ny <- x\ny[1] <- 5", "x = [1, 2]\ny = x\ny[0] = 5")
    assert place(report) == ("x", 1, 3)


@live
def test_loops_branches_and_functions():
    report = compared(
        """
        double <- function(v) { inner <- 2 * v; inner }
        out <- list()
        for (i in 1:3) {
          if (i == 9) next
          out[[i]] <- double(i)
        }
        if (length(out) > 5) {
          size <- "long"
        } else {
          size <- "short"
        }
        gone <- 1
        rm(list = ls())
        """,
        '''
        """A docstring."""
        from __future__ import annotations
        def double(v):
            inner = 3 * v
            return 2 * v
        out = []
        for i in range(3):
            out.append(double(i + 1))
        try:
            size = "long"
        finally:
            gone = 1
        del gone
        assert __doc__ == "A docstring."
        ''',
    )
    assert [step.name for step in report.steps] == ["out", "size", "gone"]
    assert place(report) == ("size", 10, 10)
    assert report.not_compared == {"i": "a loop's variable"}
    assert report.only_in_r == report.only_in_python == ()


@live
@pytest.mark.parametrize(("wrong", "is_found"), [(None, False), (2, True), (10, True), (30, True)])
def test_the_rounds_of_a_loop(wrong, is_found):
    report = compared(
        "for (i in 1:30) {\n  x <- i\n  x <- x * 2\n}",
        f"for i in range(1, 31):\n    x = 2 * i + 0.5 * (i == {wrong})",
    )
    assert bool(report) != is_found
    assert wrong != 2 or "value 2 of the 11" in str(report)


@live
@pytest.mark.parametrize("function", ["main", "run"])
def test_the_variables_of_a_main_function(function):
    report = compared(
        "main <- function(unused) {\n  x <- 1\n  y <- 2\n}\nif (sys.nframe() == 0) main()",
        f"""
        import sys
        def {function}():
            x = 1
            y = 3
            return 0
        if __name__ == "__main__":
            sys.exit({function}())
        """,
    )
    assert place(report) == ("y", 3, 4)


@live
def test_positions_count_from_1_only_where_r_made_positions():
    report = compared(
        "v <- c(3, 1, 2)\no <- order(v)\nn <- c(2, 3)", "v = [3, 1, 2]\no = [1, 2, 0]\nn = [1, 2]"
    )
    assert [bool(step.report) for step in report.steps] == [True, True, False]


@live
def test_values_with_no_form_in_the_other_language():
    report = compared(
        "f <- y ~ x\nmodel <- 1\nparts <- list(a = 1, f = y ~ x)",
        "f = 'y ~ x'\nmodel = object()\nparts = {'a': 1, 'f': 'y ~ x'}",
    )
    assert [step.name for step in report.steps] == ["parts"]
    assert set(report.not_compared) == {"f", "model"}
    assert "Not compared: ['f']" in str(report)


@live
def test_a_tolerance_for_chosen_steps():
    write("x <- 0.3; y <- 0.3", "x = 0.1 + 0.2; y = 0.3")
    report = compare_scripts("a.R", "a.py", tolerance={"x": 1e-9})
    assert (bool(report), report.identical) == (True, False)
    assert "x  close      Within the tolerance of 1e-09" in str(report)
    with pytest.raises(AssertionError, match="first difference is in x"):
        assert_scripts_identical("a.R", "a.py", tolerance={"y": 1e-9})


@live
@pytest.mark.parametrize("file", ["a.R", "data.csv", "helper.R", "more.rds"])
def test_a_recording_goes_stale_with_whatever_r_read(r, file):
    write(
        """
        source("helper.R"); more <- readRDS("more.rds")
        x <- read.csv("data.csv")$x
        write.csv(x, "out.csv"); back <- read.csv("out.csv")
        """,
        "x = [1, 2]",
    )
    Path("data.csv").write_text("x\n1\n2\n")
    Path("helper.R").write_text("k <- 2\n")
    r("saveRDS(1, 'more.rds')")
    assert recorded(record=True).identical
    Path("out.csv").unlink()
    assert recorded().identical
    Path("a.py").write_text("x = [1, 3]")
    assert not recorded()
    with Path(file).open("a") as changed:
        changed.write("3\n")
    with pytest.raises(RecordingError, match="the R code changed" if file == "a.R" else file):
        recorded()


@live
@pytest.mark.parametrize(
    ("r_code", "python_code", "cause"),
    [
        ("hclust(dist(scale(x)))", "linkage(x, 'complete')", "no scaling"),
        ("dist(scale(x))", "pdist(x)", "no scaling"),
        ("rowSums(x)", "x.sum(axis=0)", "transposed"),
        ("hclust(dist(t(x)))", "linkage(x, 'complete')", "transposed"),
        ("dist(scale(x))", "pdist(np.sqrt(x))", None),
    ],
)
def test_several_steps_in_one_statement(r_code, python_code, cause):
    report = compared(
        f"x <- matrix((1:21)^2 %% 17, 7, byrow = TRUE)\ny <- {r_code}",
        f"""
        import numpy as np
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import pdist
        x = (np.arange(1, 22) ** 2 % 17).reshape(7, 3)
        y = {python_code}
        """,
    )
    assert (report.first.name, report.first.report.cause) == ("y", cause)


@live
def test_the_habits_of_pandas_are_no_difference():
    report = compared(
        """
        x <- data.frame(g = c(2, 1, 2), h = c("p", "q", "p"), v = c(1.5, 4, 2))
        sums <- aggregate(v ~ g + h, x, sum); sums <- sums[order(sums$g), ]
        middle <- quantile(x$v, c(0.25, 0.5))
        x$band <- cut(x$v, c(0, 2.5, 5))
        x$g <- factor(x$g)
        """,
        """
        import pandas as pd
        x = pd.DataFrame({"g": [2, 1, 2], "h": ["p", "q", "p"], "v": [1.5, 4, 2]})
        sums = x.groupby(["g", "h"]).v.sum()
        middle = x.v.quantile([0.25, 0.5])
        x["band"] = pd.cut(x.v, [0, 2.5, 5])
        """,
    )
    assert report.identical, report
    assert len(report.steps) == 3


@live
@pytest.mark.parametrize("failure", ["stop('no')", "i + 'a'", "fail()"])
def test_an_error_late_in_a_loop_has_its_line(failure):
    r_code = f"""
        fail <- function() {{ stop("no") }}
        for (i in 1:50) {{
          x <- if (i == 40) {failure} else i
          y <- i
        }}
        """
    with pytest.raises(ScriptError, match="stopped at line 3"):
        compared(r_code, "x = 1")


@live
def test_positions_through_pipes_and_helpers():
    report = compared(
        """
        library(dplyr)
        x <- data.frame(v = c(5, 3, 4), w = c(1, 9, 2))
        piped <- x$v %>% order() %>% head(2)
        inside <- with(x, base::order(v))
        by.row <- apply(x, 1, which.max)
        values <- x$v %>% sort %>% head(2)
        """,
        "piped = [1, 2]; inside = [1, 2, 0]; by_row = [0, 1, 0]; values = [2, 3]",
    )
    assert [step.name for step in report.steps if not step.report] == ["values"]


@live
@pytest.mark.parametrize(
    ("summary", "is_same"),
    [
        ("x.groupby('g').v.agg(['min', 'max'])", True),
        ("x.groupby('g').v.agg(['min', 'max']).reset_index()", True),
        ("x.groupby('g').agg({'v': ['min', 'max']}).reset_index()", True),
        ("x.groupby('g').v.agg(max='min', min='max')", False),
    ],
)
def test_the_matrix_column_of_aggregate(summary, is_same):
    report = compared(
        """
        x <- data.frame(g = c("p", "q", "p", "q"), v = 1:4)
        y <- aggregate(v ~ g, x, function(v) c(min = min(v), max = max(v)))
        """,
        f"""
        import pandas as pd
        x = pd.DataFrame({{"g": ["p", "q", "p", "q"], "v": [1, 2, 3, 4]}})
        y = {summary}
        """,
    )
    assert [bool(step.report) for step in report.steps] == [True, is_same]
