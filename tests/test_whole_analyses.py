"""The ports in `examples/ports`. Each runs in a copy of its own folder, outside the checkout."""

import re
import runpy
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from pyhclust.validation import assert_scripts_identical, compare_scripts

EXAMPLES = Path(__file__).parents[1] / "examples/ports"
# For each port, the variables that pass through LAPACK. No other has a tolerance.
THROUGH_LAPACK = {
    "sample_distances": "",
    "correlation_trees": "",
    "gene_modules": "",
    "bootstrap": "fit",
    "principal_components": "pca explained scores tree starts",
    "ecological_sites": "pcoa",
    "survey": "",
    "choosing_k": "gap",
}

pytestmark = pytest.mark.filterwarnings("ignore:.*logical, so two False")  # R warns too.


@pytest.fixture(params=THROUGH_LAPACK)
def port(request, tmp_path, monkeypatch):
    pictures = shutil.ignore_patterns("*.png")
    monkeypatch.chdir(shutil.copytree(EXAMPLES / request.param, tmp_path / "port", ignore=pictures))
    yield request.param
    plt.close("all")


def test_every_port_is_listed():
    assert {path.parent.name for path in EXAMPLES.glob("*/analysis.R")} == {*THROUGH_LAPACK}


@pytest.mark.live_r
def test_every_variable_of_the_r_script_is_matched(port):
    tolerance = dict.fromkeys(THROUGH_LAPACK[port].split(), 1e-9)
    report = compare_scripts("analysis.R", "analysis.py", tolerance=tolerance)
    assert report, report
    source = Path("analysis.R").read_text("utf-8")
    assigned = {*re.findall(r"^([\w.]+) <- (?!function)", source, re.MULTILINE)}
    assert len(assigned) >= 7
    assert {step.name for step in report.steps} == assigned


@pytest.mark.live_r
@pytest.mark.parametrize("port", ["survey"], indirect=True)
def test_a_slip_in_a_port_is_caught(port):
    script = Path("analysis.py")
    script.write_text(script.read_text("utf-8").replace("ordered=True", "ordered=False"), "utf-8")
    with pytest.raises(AssertionError, match=r"gower +differs"):
        assert_scripts_identical("analysis.R", "analysis.py")


def test_a_port_needs_only_its_folder(port, capsys):
    runpy.run_path("analysis.py")
    assert capsys.readouterr().out
    figures = re.findall(r'savefig\(\s*"(.*?)"', Path("analysis.py").read_text("utf-8"))
    assert figures
    assert {path.name for path in Path().glob("*.png")} == {*figures}
