"""Faithful ports pass as they are, and a mistake is found at its step, with its cause."""

from pathlib import Path

import pytest

from pyhclust.validation import compare_scripts
from tests.validation import analyses

pytestmark = pytest.mark.live_r

DATA = Path(__file__).parents[2] / "fixtures/data"


def compared(folder, r_code, python_code):
    (folder / "analysis.R").write_text(r_code)
    (folder / "analysis.py").write_text(python_code)
    return compare_scripts(folder / "analysis.R", folder / "analysis.py", folder=DATA)


@pytest.mark.parametrize(
    ("analysis", "variables"),
    [
        ("ARRESTS", "spread scaled d hc.ward groups sizes fit arrests means"),
        ("AIR", "summer picked days d tree widths best.k air"),
        ("GENES", "expression types logged variance keep top similarity tree shown counts"),
        ("FLOWERS", "flowers large x km agreement result"),
    ],
)
def test_a_faithful_port_passes(tmp_path, analysis, variables):
    report = compared(tmp_path, *getattr(analyses, analysis))
    assert report.identical, report
    assert [step.name for step in report.steps] == variables.split()
    assert not (DATA / "Rplots.pdf").exists()


MISTAKES = [
    ("ARRESTS", "base.sd(arrests, margin=2)", "arrests.std(ddof=0)", "spread", 3, "n for n - 1"),
    ("ARRESTS", "= scale(arrests)", "= zscore(arrests)", "scaled", 4, "n for n - 1"),
    ("ARRESTS", "= scale(arrests)", "= arrests.to_numpy()", "scaled", 4, "no scaling"),
    ("ARRESTS", "dist(scaled)", "dist(scaled.iloc[:, 1:])", "d", 5, "column lost or left in"),
    ("ARRESTS", '"ward.D2"', '"ward.D"', "hc.ward", 6, "linkage"),
    (
        "ARRESTS",
        "cutree(hc_ward, k=4)",
        'fcluster(hc_ward.to_linkage(), 4, "maxclust")',
        "groups",
        9,
        "renumbered",
    ),
    ("ARRESTS", "row_names=1)", 'row_names=1).astype("float32")', "arrests", 1, "single precision"),
    ("AIR", "air.dropna()", 'air.dropna(subset="Ozone")', "air", 2, "rows dropped"),
    ("AIR", '"Wind", "Temp"]]', '"Wind", "Temp", "Day"]]', "days", 6, "column lost or left in"),
    ("AIR", "dist(scale(days),", "dist(days,", "d", 7, "no scaling"),
    ("GENES", "cor(top.T)", "cor(top)", "similarity", 7, "transposed"),
    ("GENES", "base.log2(", "base.log(", "logged", 2, "base of logarithm"),
    (
        "FLOWERS",
        'table(large["Species"], km.cluster)',
        'table(km.cluster, large["Species"])',
        "agreement",
        10,
        "transposed",
    ),
    ("FLOWERS", '"Petal.Length", kind', '"Petal.Width", kind', "large", 3, "row order"),
]


@pytest.mark.parametrize(
    ("analysis", "right", "wrong", "variable", "r_line", "cause"),
    MISTAKES,
    ids=[f"{mistake[3]}: {mistake[5]}" for mistake in MISTAKES],
)
def test_a_mistake_is_found(tmp_path, analysis, right, wrong, variable, r_line, cause):
    r_code, port = getattr(analyses, analysis)
    assert port.count(right) == 1
    report = compared(tmp_path, r_code, port.replace(right, wrong))
    first = report.first
    assert (first.name, first.r_line, first.report.cause) == (variable, r_line, cause), report
    line = port[: port.index(right)].count("\n") + 1
    assert first.python_line == line or (variable, first.python_line) == ("large", line + 1)
    assert f"analysis.R, line {r_line}:" in str(report)
