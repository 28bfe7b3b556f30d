"""The scripts in `examples/`, against the textbook's values and the tutorial's R code."""

import re
import runpy
import shutil
from contextlib import chdir
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from pyhclust import dist, hclust, scale
from tests.exact import assert_same_bits, assert_same_tree

CHECKOUT = Path(__file__).parents[1]
_, SIMULATED, NCI60 = (CHECKOUT / "docs/tutorial.md").read_text("utf-8").split("\n## ")


def code_in(section, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    return "".join(block for block in blocks if ">>>" not in block)


def r_variables(r, section, names):
    """Run the R code of a section of the tutorial."""
    script = """
        previous <- setwd(folder); pdf(NULL)
        tryCatch(eval(parse(text = code)), finally = { dev.off(); setwd(previous) })
        mget(names)"""
    return r(script, folder=str(CHECKOUT), code=code_in(section, "r"), names=names.split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(CHECKOUT / "fixtures/data", folder / "fixtures/data")
    (folder / "docs/figures").mkdir(parents=True)
    return folder


@pytest.fixture(scope="module")
def examples(folder):
    """The variables that each script leaves."""
    with chdir(folder):
        ran = {path.stem: runpy.run_path(str(path)) for path in CHECKOUT.glob("examples/*.py")}
    plt.close("all")
    return ran


def test_simulated_has_the_textbooks_clusters(examples):
    ours = examples["simulated"]
    assert ours["two"].tolist() == [1] * 15 + [2] + [1] * 9 + [2] * 25
    assert ours["six"].max() == 6
    assert ours["six"][:10].tolist() == [1, 2, 3, 2, 1, 1, 3, 2, 3, 2]


def test_nci60_has_the_textbooks_tables(examples):
    ours = examples["nci60"]
    assert ours["by_type"].loc["LEUKEMIA"].tolist() == [0, 0, 6, 0]
    expected = [[9, 0, 0, 0], [20, 7, 0, 0], [0, 0, 8, 0], [11, 0, 0, 9]]
    assert ours["agreement"].to_numpy().tolist() == expected


def test_simulated_is_rs(r, examples):
    ours = examples["simulated"]
    theirs = r_variables(r, SIMULATED, "X two six scaled_two tree scaled_tree boxes")
    for name in "X", "two", "six", "scaled_two":
        assert_same_bits(ours[name], theirs[name])
    for name in "tree", "scaled_tree":
        assert_same_tree(ours[name], theirs[name])
    assert [box.tolist() for box in ours["boxes"]] == [box.tolist() for box in theirs["boxes"]]
    for method in ours["methods"]:
        for x in ours["X"], scale(ours["X"]):
            assert_same_tree(hclust(dist(x), method), r("hclust(dist(x), m)", x=x, m=method))


def test_nci60_is_rs(r, examples):
    ours = examples["nci60"]
    theirs = r_variables(r, NCI60, "scaled d clusters by_type agreement tree km shown")
    for name in "scaled", "d", "clusters", "by_type", "agreement":
        assert_same_bits(ours[name], theirs[name])
    assert_same_tree(ours["tree"], theirs["tree"])
    for name in "cluster", "centers", "withinss":
        assert_same_bits(getattr(ours["km"], name), getattr(theirs["km"], name))
    np.testing.assert_array_equal(ours["shown"].row_ind, theirs["shown"]["rowInd"])
    np.testing.assert_array_equal(ours["shown"].col_ind, theirs["shown"]["colInd"])
    for method in ours["methods"]:
        assert_same_tree(hclust(ours["d"], method), r("hclust(d, m)", d=ours["d"], m=method))


@pytest.mark.usefixtures("examples")
def test_the_scripts_make_the_figures_that_the_tutorial_shows(folder):
    shown = {*re.findall(r"\(figures/(.*?)\)", SIMULATED + NCI60), "usarrests.png"}
    assert {path.name for path in (folder / "docs/figures").iterdir()} == shown
    assert all((CHECKOUT / "docs/figures" / name).exists() for name in shown)


@pytest.mark.parametrize(
    ("name", "section"), [("simulated", SIMULATED), ("nci60", NCI60)], ids=["simulated", "nci60"]
)
def test_the_tutorial_quotes_the_scripts(name, section):
    script = iter((CHECKOUT / f"examples/{name}.py").read_text("utf-8").splitlines())
    for line in filter(None, code_in(section, "python").splitlines()):
        assert line in script
