"""The commands with vegan's metrics."""

import re

import pytest

from pyhclust import read_rds
from pyhclust._distance.named import NAMED_METRICS
from tests.exact import assert_same_tree

pytestmark = pytest.mark.r_package("vegan")


@pytest.fixture
def dune(r, command, tmp_path):
    code = "data(dune, package = 'vegan'); rownames(dune) <- paste0('s', 1:20); write.csv(dune, to)"
    r(code, to=tmp_path / "dune.csv")
    return tmp_path / "dune.csv"


@pytest.mark.parametrize(
    ("options", "d"),
    [
        ("--metric bray", "vegan::vegdist(dune)"),
        ("--metric vegan-bray --transpose", "vegan::vegdist(t(dune))"),
        ("--metric jac --binary", "vegan::vegdist(dune, 'jaccard', TRUE)"),
        ("--metric aitchison --pseudocount 1", "vegan::vegdist(dune, 'ait', pseudocount = 1)"),
        ("--metric vegan-canberra", "vegan::vegdist(dune, 'canberra')"),
        ("--metric canberra", "dist(dune, 'canberra')"),
        ("--metric c", "dist(dune, 'canberra')"),
        ("--metric bin", "dist(dune, 'binary')"),
    ],
)
def test_the_tree_is_rs(r, command, dune, options, d):
    saved = dune.with_suffix(".rds")
    assert command("cluster", dune, "--save", saved, *options.split())[0] == 0
    assert_same_tree(read_rds(saved), r(f"hclust({d})"))


@pytest.mark.parametrize(
    "metric", [n for n, each in NAMED_METRICS.items() if each.package == "vegan"]
)
def test_verify(command, dune, metric):
    more = ["--pseudocount", 0.5] * (metric == "aitchison")
    status, output, messages = command("verify", dune, "--metric", metric, "-k", 3, *more)
    assert status == 0, output + messages
    assert "dist: 190 distances are identical" in output


def test_the_help_names_every_metric(command, capsys):
    with pytest.raises(SystemExit):
        command("cluster", "--help")
    words = re.findall(r"[\w-]+", re.sub(r"-\n\s+", "-", capsys.readouterr().out))
    assert set(NAMED_METRICS) <= set(words)


@pytest.mark.parametrize(
    ("rows", "options", "message", "mended"),
    [
        ("a,1,NA\nb,2,3\nc,1,4", "--metric bray", "--na-rm would skip it", "--na-rm"),
        ("a,1,0\nb,2,3\nc,1,4", "--metric ait", "Add --pseudocount above 0", "--pseudocount 1"),
        ("a,0,0\nb,2,3\nc,0,0", "--metric bray", "since row 'a' is empty", "--metric man"),
        ("a,1,0\nb,2,3\nc,1,4", "--binary", "only to vegan's metrics", "--metric jaccard"),
        ("a,1,0\nb,2,3\nc,1,4", "--pseudocount 1", "only to --metric ait", "--metric aitchison"),
    ],
)
@pytest.mark.filterwarnings("default::RuntimeWarning")
def test_errors_and_their_advice(command, tmp_path, rows, options, message, mended):
    (path := tmp_path / "sites.csv").write_text(f"site,moss,reed\n{rows}\n")
    status, _, messages = command("cluster", path, "-k", 2, *options.split())
    assert status == 2
    assert message in messages
    assert command("cluster", path, "-k", 2, *options.split(), *mended.split())[0] == 0
