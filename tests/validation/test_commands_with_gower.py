"""`--metric gower`, and a whole analysis of mixed data beside its R script."""

import io
from pathlib import Path

import pandas as pd
import pytest

from pyhclust import read_rds
from pyhclust.validation import assert_identical, assert_matches_r
from tests.surveys import survey
from tests.validation.test_verify_command import stages

IN_R = """
library(cluster)
x <- MASS::survey
d <- daisy(x, type = list(asymm = "W.Hnd", logratio = "Age"))
tree <- agnes(d, method = "ward")
coefficient <- tree$ac
groups <- cutree(as.hclust(tree), k = 4)
divisive <- diana(d)$dc
fit <- pam(d, k = 4)
widths <- silhouette(fit)
of.tree <- silhouette(groups, d)
average <- sapply(2:6, function(k) pam(d, k)$silinfo$avg.width)
"""
PORT = """
from pyhclust import agnes, cutree, daisy, diana, pam, read_rds, silhouette

x = read_rds("survey.rds")
d = daisy(x, type={"asymm": "W.Hnd", "logratio": "Age"})
tree = agnes(d, method="ward")
coefficient = tree.ac
groups = cutree(tree, k=4)
divisive = diana(d).dc
fit = pam(d, k=4)
widths = silhouette(fit)
of_tree = silhouette(groups, d)
average = [pam(d, k).silinfo.avg_width for k in range(2, 7)]
"""


def test_a_port_of_an_analysis_of_a_survey(command, r):
    r("saveRDS(MASS::survey, 'survey.rds')")
    Path("analysis.R").write_text(IN_R)
    Path("analysis.py").write_text(PORT)
    status, output, messages = command("compare", "analysis.R", "analysis.py")
    assert status == 0, output + messages
    assert output.count(" identical") == 10, output

    Path("analysis.py").write_text(PORT.replace('"asymm"', '"symm"'))
    assert command("compare", "analysis.R", "analysis.py")[0] == 1


@pytest.mark.parametrize(
    ("save", "read"),
    [
        ("write.csv(x, 'x.csv', row.names = FALSE)", "read.csv('x.csv', stringsAsFactors = TRUE)"),
        (
            "write.csv(cbind(name = paste0('s', 1:237), x), 'x.csv', row.names = FALSE, na = '')",
            "read.csv('x.csv', stringsAsFactors = TRUE, row.names = 1)",
        ),
        ("x$Exer <- as.ordered(x$Exer); saveRDS(x, 'x.rds')", "x"),
    ],
)
def test_text_and_logicals_are_kept(command, r, save, read):
    """The first column is text that repeats, so it is data and holds no labels."""
    r(f"x <- transform(MASS::survey, Tall = Height > 175); rownames(x) <- NULL; {save}")
    (file,) = Path().glob("x.*")
    options = "--metric", "gower", "--method", "average", "-k", 3
    status, output, messages = command("cluster", file, *options, "--save", "tree.rds")
    assert status == 0, messages
    assert "Categories: 'Sex', " in messages
    tree = r(f"hclust(cluster::daisy({read}, warnType = FALSE), 'average')")
    assert_identical(read_rds("tree.rds"), tree)
    clusters = pd.read_csv(io.StringIO(output)).iloc[:, -1].tolist()
    assert clusters == r("unname(cutree(tree, 3))", tree=tree).tolist()

    status, output, messages = command("verify", file, *options)
    assert (status, stages(output)) == (0, ["read", "dist", "hclust", "cutree"]), output + messages


def test_a_column_that_counts_the_rows_is_still_refused(command):
    Path("x.csv").write_text("colour,n,size\nred,1,4\nred,2,5\nblue,3,4\nblue,4,9\n")
    status, _, messages = command("cluster", "x.csv", "--metric", "gower", "-k", 2)
    assert status == 2
    assert "column 'n' counts the rows" in messages


@pytest.mark.parametrize("kind", ["red red blue", "TRUE FALSE FALSE"])
@pytest.mark.parametrize(
    ("given", "advised", "table"),
    [("--scale", "", "x"), ("--transpose", "--transpose --drop kind", "t(x[1:2])")],
)
def test_options_that_would_lose_the_kinds(command, r, kind, given, advised, table):
    x = pd.DataFrame({"a": [1.5, 2, 7], "b": [4.5, 9, 3], "kind": kind.split()}, list("pqr"))
    x.to_csv("x.csv")
    start = "cluster", "x.csv", "--metric", "gower", "--save", "tree.rds"
    status, _, messages = command(*start, given)
    assert status == 2
    assert f"{given} needs" in messages
    assert "column 'kind'" in messages
    assert command(*start, *advised.split())[0] == 0
    r("x <- read.csv('x.csv', row.names = 1, stringsAsFactors = TRUE)")
    tree = r(f"hclust(cluster::daisy({table}, 'gower', warnType = FALSE))")
    assert_identical(read_rds("tree.rds"), tree)


@pytest.mark.live_r
def test_assert_matches_r():
    x = survey(60, 8, gaps=0.05).set_axis(["a", "b"] * 30)
    assert_matches_r(x, "average", "gower", k=3)
    assert_matches_r(x.select_dtypes("number").fillna(1).to_numpy(), metric="gower", scale=True)
