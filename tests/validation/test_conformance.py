import gzip
import json
import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from examples import adapters
from pyhclust import as_dist, as_matrix, hclust
from pyhclust._arithmetic.target import PLATFORMS
from pyhclust.validation._conformance import c_library, scoring
from pyhclust.validation._conformance.scoring import load_suite, score
from tests.cases import LINKAGES, METRICS
from tests.exact import assert_same_bits, assert_same_tree

UNRULY = """
from pyhclust import as_dist, hclust

def link(d, method):
    print("chatter")
    tree = hclust(as_dist(d), method)
    d[:] = 0
    if method == "median":
        raise NotImplementedError
    if method == "ward.D":
        raise SystemExit("no such linkage")
    if method == "centroid":
        return None
    return tree if method == "single" else tree.to_linkage()
"""

AS_ON_X86 = """
from pyhclust import as_dist, hclust, options

def link(d, method):
    with options(r_platform="x86_64"):
        return hclust(as_dist(d), method)
"""


def rows(output):
    found = re.findall(r"^(\S+)((?: +\d+){7})$", output, re.MULTILINE)
    return {step: [int(count) for count in counts.split()] for step, counts in found}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_pyhclust_conforms(command, platform):
    status, output, messages = command("conformance", "--r-platform", platform)
    assert (status, messages) == (0, "")
    assert rows(output).keys() == {*LINKAGES, "scale", "dist", "large"}
    assert all(counts[0] and not any(counts[1:]) for counts in rows(output).values())


def test_a_function_is_scored_against_the_platform_that_is_named(command):
    Path("as_on_x86.py").write_text(AS_ON_X86)
    arguments = "conformance", "--implementation", "as_on_x86:link"
    assert command(*arguments)[0] == 0
    status, output, _ = command(*arguments, "--r-platform", "aarch64-apple-darwin20")
    assert status == 1
    assert "Apple silicon" in output
    assert rows(output)["average"][0] < rows(output)["single"][0] == 30


def test_a_fault_in_scale_shows(command, monkeypatch):
    monkeypatch.setattr(scoring, "scale", lambda x: (x - x.mean(0)) / x.std(0))
    status, output, _ = command("conformance", "--explain")
    assert status == 1
    assert "scale on USArrests, scaled" in output


def test_a_fault_in_the_large_engine_shows(command, monkeypatch):
    def linkage(d, method):
        return hclust(d, "single" if d.n > 1024 and method == "median" else method)

    monkeypatch.setattr(scoring, "hclust", linkage)
    status, output, messages = command("conformance")
    assert status == 1
    assert rows(output)["large"] == [42, 0, 0, 0, 0, 6, 0]
    assert "large on 2,000 ratings, median from points" in messages


def test_another_c_library_is_named_even_if_every_result_is_identical(command, monkeypatch):
    def log1p(x):
        return math.nextafter(math.log1p(x), 0) if x == 1 else math.log1p(x)

    monkeypatch.setitem(c_library._FUNCTIONS, "log1p", log1p)
    status, output, _ = command("conformance")
    assert status == 0
    assert re.search("C library is not the one .*log1p.* otherwise", " ".join(output.split()))


def test_the_c_library_is_probed_as_r_on_this_system_probes_it(r, tmp_path):
    script, suite = Path(__file__).parents[2] / "r_reference" / "conformance.R", tmp_path / "suite"
    paths = [str(script), str(suite)]
    r("system2(file.path(R.home('bin'), 'Rscript'), shQuote(paths))", paths=paths)
    recorded = json.loads(gzip.decompress(suite.read_bytes()))["c_library"]
    assert c_library.differing_functions(recorded) == []


def test_the_suite_is_what_r_answers(r):
    cases = load_suite().cases
    assert {case.metric for case in cases} == set(METRICS)
    for case in cases:
        if case.scaled is not None:
            assert_same_bits(case.scaled, r("scale(x)", x=case.x))
        values = {"x": case.points, "metric": case.metric, "p": case.p}
        assert_same_bits(case.d, r("dist(x, metric, p = p)", **values))
        for method, tree in case.trees.items():
            assert_same_tree(tree, r("hclust(d, method)", d=as_dist(case.d), method=method))


def test_the_suite_catches_another_rule_for_ties():
    def from_the_other_end(d, method):
        n = as_dist(d).n
        matrix = hclust(as_dist(as_matrix(as_dist(d))[::-1, ::-1]), method).to_linkage()
        matrix[:, :2] = np.sort(np.where(matrix < n, n - 1 - matrix, matrix)[:, :2])
        return matrix

    results = score(from_the_other_end).results
    assert {result.step for result in results if result.outcome == "tie"} == set(LINKAGES)


def test_survives_an_unruly_function_from_the_current_folder(command, monkeypatch):
    Path("unruly.py").write_text(UNRULY)
    monkeypatch.delitem(sys.modules, "unruly", raising=False)
    status, output, messages = command("conformance", "--implementation", "unruly:link")
    count, scores = len(load_suite().cases), rows(output)
    assert status == 1
    assert scores["single"][0] == scores["average"][0] == count
    assert scores["ward.D"][5] == scores["centroid"][5] == scores["median"][6] == count
    assert "no such linkage" in messages
    assert "chatter" not in output


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("math", "must be MODULE:FUNCTION"),
        ("absent:f", "No module named 'absent'"),
        ("math:absent", "no attribute 'absent'"),
        ("math:pi", "not a function"),
    ],
)
def test_bad_implementations(command, name, message):
    status, output, messages = command("conformance", "--implementation", name)
    assert (status, output) == (2, "")
    assert message in messages


@pytest.mark.parametrize("adapter", [adapters.scipy_linkage, adapters.sklearn_linkage])
def test_the_adapters_are_fair(adapter):
    """Without ties, only rounding may part a library from R."""
    results = score(adapter).results
    assert not [result for result in results if result.outcome == "error"]
    untied = {result.outcome for result in results if result.case.startswith("no ties")}
    assert untied - {"unsupported"} == {"identical", "heights"}
