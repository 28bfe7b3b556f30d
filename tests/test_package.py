"""The version, the cost of importing, and the description for a package page."""

import re
import subprocess
import sys
from pathlib import Path

import pyhclust
from hatch_build import description

CHECKOUT = Path(__file__).parents[1]
README = (CHECKOUT / "README.md").read_text("utf-8")
LINK = re.compile(r"\]\((.*?)\)")
# Numba looks for SciPy, and pandas for some others, so the test hides them.
NOT_FOR_THE_CORE = """anndata chardet cmap dask distributed joblib matplotlib openpyxl polars
    pyarrow pytest rpy2 scipy seaborn sklearn"""
CORE = """
from pyhclust import *
x = scale(read_csv("fixtures/data/usarrests.csv", row_names=1))
print(*cutree(hclust(dist(x)), k=4).value_counts(sort=False), as_dist(1 - cor(x)).n)
"""


def printed_by(*arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=CHECKOUT, text=True).split()


def test_the_command_and_the_changelog_have_the_version():
    assert printed_by("-m", "pyhclust", "--version") == ["pyhclust", pyhclust.__version__]
    changelog = (CHECKOUT / "CHANGELOG.md").read_text("utf-8")
    assert re.search(r"^## (\S+)", changelog, re.MULTILINE)[1] == pyhclust.__version__


def test_importing_loads_no_library_of_numbers():
    loaded = printed_by("-c", "import sys, pyhclust; print(*sys.modules)")
    assert not {"numba", "numpy", "pandas"} & set(loaded)


def test_the_core_works_without_the_heavy_libraries():
    hidden = f"import sys; sys.modules.update(dict.fromkeys({NOT_FOR_THE_CORE.split()}))"
    assert printed_by("-c", hidden + CORE) == ["8", "11", "21", "10", "4"]


def test_with_an_address_each_link_of_the_description_leads_to_a_file_there():
    text = description(README, "https://example.org/code/")
    assert "(https://example.org/code/raw/HEAD/docs/figures/usarrests.png)" in text
    assert "(https://example.org/code/blob/HEAD/docs/tutorial.md)" in text
    for link in LINK.findall(text):
        path = re.fullmatch(r"https://example.org/code/\w+/HEAD/([^#]+).*", link)[1]
        assert (CHECKOUT / path).exists()


def test_with_no_address_the_description_names_the_files():
    text = description(f"{README}[R](https://www.r-project.org)", None)
    assert LINK.findall(text) == ["https://www.r-project.org"]
    assert "| Tutorial (`docs/tutorial.md`) |" in text
