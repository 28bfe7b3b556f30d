"""A tree of a few thousand leaves does not wait for the large routes to compile."""

import os
import subprocess
import sys

from pyhclust import read_rds, write_rds
from tests.cases import table
from tests.exact import assert_same_tree

SCRIPT = """
import os, pathlib
from pyhclust import dist, hclust, read_rds, write_rds
from pyhclust._linkage import plan

def has_compiled_spanning_tree():
    return any(pathlib.Path(os.environ["NUMBA_CACHE_DIR"]).rglob("_grow-*"))

d = dist(read_rds("x.rds"))
plan._CELLS_WHILE_UNCOMPILED = 1.5 * d.n**2
for call in range(3):
    write_rds(hclust(d, "single"), f"{call}.rds")
    print(has_compiled_spanning_tree())
plan._cells_spent, plan.merge_stepwise = 0, None
write_rds(hclust(d, "single"), "3.rds")
"""


def test_the_large_routes_compile_once_the_small_one_has_cost_enough(r, tmp_path):
    x = table("one_decimal", 1100, 9, seed=1)
    write_rds(x, tmp_path / "x.rds")
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "empty")}
    shown = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=variables)
    assert shown.split() == [b"False", b"False", b"True"]
    expected = r('hclust(dist(x), "single")', x=x)
    for call in range(4):
        assert_same_tree(read_rds(tmp_path / f"{call}.rds"), expected)
