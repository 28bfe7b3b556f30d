"""Every option that an error about a file advises is followed, and gives R's tree."""

import ast
import io
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyhclust
from pyhclust import read_csv
from pyhclust._io.reading import Reading
from tests.exact import assert_same_bits
from tests.io.advice import advised_keywords

PACKAGE = Path(pyhclust.__file__).parent


def workbook():
    with pd.ExcelWriter("table.xlsx", engine="openpyxl") as writer:
        for name, last in (("one", 9), ("two", 7)):
            pd.DataFrame({"x": [4, 2, last]}).to_excel(writer, sheet_name=name, index=False)
    return Path("table.xlsx")


def workspace():
    """Made by R: a <- matrix(c(4, 2, 9)); b <- matrix(c(4, 2, 7)); save(a, b)."""
    return Path(__file__).parent / "cases" / "two-objects.RData"


# A file, the options that it is first given with, and for each piece of advice what R clusters to
# the same end. There, csv() is read.csv of the file, and dist() is left out.
CASES = {
    "no header": (
        "5,2\n3,4\n9,1\n",
        "",
        {"--header": "csv()", "--no-header": "csv(header = FALSE)"},
    ),
    "title over numbers": (
        "Run\n5,2,1\n3,4,1\n9,1,0\n",
        "",
        {"--skip 1 --header": "csv(skip = 1)"},
    ),
    "short header": (
        "a,b\n5,2,\n3,4,\n9,1,\n",
        "",
        {"--short-header": "csv()", "--no-short-header": "csv(header = FALSE, skip = 1)[1:2]"},
    ),
    "decimal commas alone": ("x\n1,5\n2,25\n7,5\n", "", {"--sep=';'": "csv(sep = ';', dec = ',')"}),
    "commas or spaces": (
        "1 1,5\n7 2,5\n4 9,5\n",
        "--no-header --drop 1",
        {
            "--sep=','": "csv(header = FALSE)[2]",
            "--sep space": "csv(header = FALSE, sep = '', dec = ',')[2]",
        },
    ),
    "aligned or empty": (
        "a b\n5  2\n3  4\n9  1\n",
        "",
        {"--sep space": "csv(sep = '')", "--sep=' '": "csv(sep = ' ')"},
    ),
    "empty cells below a title": (
        "Run\n\na b c\n5  2\n3 1 4\n9 7 1\n",
        "",
        {"--sep=' '": "csv(sep = ' ', skip = 2)"},
    ),
    "thousands or decimals": (
        "a\tb\n1,234\t2\n900\t4\n2,500\t1\n",
        "",
        {
            "--dec=','": "csv(sep = '\t', dec = ',')",
            "--thousands=','": "cbind(c(1234, 900, 2500), c(2, 4, 1))",
        },
    ),
    "thousands": ('a\n1.5\n"1,234.5"\n7\n', "", {"--thousands=','": "c(1.5, 1234.5, 7)"}),
    "thousands in every cell": (
        "a;b\n1'200;1\n3'400;2\n9'000;7\n",
        "",
        {'--thousands="\'"': "cbind(c(1200, 3400, 9000), c(1, 2, 7))"},
    ),
    "late decimal comma": (
        "a\tb\n" + "1\t2\n" * 200 + "2,5\t3\n",
        "",
        {"--dec=','": "csv(sep = '\t', dec = ',')"},
    ),
    "word": (
        "a,b,c\n1,5,1\n3,n/a,7\n9,2,2\n",
        "",
        {
            "--na-strings='n/a'": "csv(na.strings = 'n/a')",
            "--drop b": "csv()[-2]",
            "--row-names b": "csv(row.names = 2)",
        },
    ),
    "word in one of two columns of a name": ("a,a\n1,5\n3,?\n9,2\n", "", {"--drop 2": "csv()[1]"}),
    "short row": (
        "a,b\n1,5\n3,1\n9,2\n4\n",
        "",
        {"--fill": "csv()", "--nrows 3": "csv(nrows = 3)"},
    ),
    "long row": ("x\n1\n2,5\n7\n8\n", "", {"--sep ';'": "csv(sep = ';', dec = ',')"}),
    "comment": (
        "a,b\n1,5\n3,1 # checked\n9,2\n",
        "",
        {"--comment-char='#'": "csv(comment.char = '#')"},
    ),
    "two headings": (
        "a,b\nkg,cm\n1,5\n3,1\n9,2\n",
        "",
        {"--skip 1": "csv(skip = 1)", "--skip 2 --no-header": "csv(skip = 2, header = FALSE)"},
    ),
    "encoding": (
        "a,b\n1,5\n3,1\n9,2\n".encode("utf-16-le"),
        "",
        {"--encoding utf-16-le": "csv(fileEncoding = 'UTF-16LE')"},
    ),
    "a title that may be PHYLIP's count": (
        "2020\na 0 1\nb 4 2\nc 9 7\n",
        "--no-header",
        {"--skip 1": "csv(sep = '', skip = 1, header = FALSE, row.names = 1)"},
    ),
    "text": (
        "x,kind\n1,u\n3,u\n9,v\n",
        "",
        {"--drop kind": "csv()[1]", "--row-names kind": "csv()[1]"},
    ),
    "total": (
        "n,x\na,1\nb,3\nc,9\nTotal,13\n",
        "",
        {"--nrows 3": "csv(row.names = 1, nrows = 3)", "--nrows 4": "csv(row.names = 1)"},
    ),
    "identifier": (
        "x,id\n1,70\n3,10\n9,40\n",
        "",
        {"--row-names id": "csv(row.names = 2)", "--drop id": "csv()[1]", "--columns 1:2": "csv()"},
    ),
    "lopsided": (
        ",a,b,c\na,0,9,2\nb,1,0,3\nc,5,3,0\n",
        "",
        {"--distances": "as.dist(csv(row.names = 1))", "--no-distances": "csv(row.names = 1)"},
    ),
    "similarities": (
        ",a,b,c\na,1,0.5,0.2\nb,0.5,1,0.3\nc,0.2,0.3,1\n",
        "",
        {"--no-distances": "csv(row.names = 1)"},
    ),
    "distances sorted by row": (
        ",a,b,c\nb,1,0,3\na,0,1,5\nc,5,3,0\n",
        "",
        {"--no-distances": "csv(row.names = 1)"},
    ),
    "distances to scale": (
        ",a,b,c\na,0,1,5\nb,1,0,3\nc,5,3,0\n",
        "--scale",
        {"--no-distances": "scale(csv(row.names = 1))"},
    ),
    "a power": ("a,b\n1,5\n3,1\n9,2\n", "-p 1", {"--metric minkowski": "dist(csv(), 'manhattan')"}),
    "sheets": (workbook, "", {"--sheet two": "c(4, 2, 7)"}),
    "objects": (workspace, "", {"--object b": "c(4, 2, 7)"}),
}

IN_R = """
csv <- function(...) read.csv(path, ...)
x <- eval(parse(text = code))
tree <- hclust(if (inherits(x, "dist")) x else dist(x))
as.numeric(c(tree$merge, tree$height))
"""
FLAG = r"--[a-z-]+(?:=(?:'[^']*'|\"[^\"]*\")+| (?!or\b|to\b|if\b)\w[\w:]*)?"
FLAGS = rf"{FLAG}(?: {FLAG})*"
TYPO = "a,b,c\n1,5,1\n3,4o,7\n9,2,x\n"


def file_of(source):
    return source() if callable(source) else source


@pytest.mark.parametrize("name", CASES)
def test_advice_gives_the_tree_of_r(r, cluster, name):
    source, options, followed = CASES[name]
    message = cluster.refusal(file_of(source), options)
    for advice, code in followed.items():
        assert any(is_followed(text, advice) for text in re.findall(FLAGS, message)), message
        tree = cluster.tree(file_of(source), f"{options} {advice}")
        expected = r(IN_R, path=str(Path("table.csv").resolve()), code=code)
        assert_same_bits(np.append(tree.merge.ravel("F"), tree.height), expected)


def is_followed(advised, typed):
    """The user may have to add a value, or the answer to the next question."""
    return f"{typed} ".startswith(f"{advised} ")


def follow_in_read_csv(content, choices):
    options, taken = {}, []
    for name in choices:
        with pytest.raises(ValueError, match=f"{name}=") as refusal:
            read_csv(io.StringIO(content), **options)
        options |= next(each for each in advised_keywords(str(refusal.value)) if name in each)
        taken.append(f"{name}={options[name]!r}")
    return read_csv(io.StringIO(content), **options), taken


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("text", "read.csv(text = content)[1]"),
        ("drop", "read.csv(text = content)[1]"),
        ("na_strings", "read.csv(text = content, na.strings = c('4o', 'x'))"),
    ],
)
def test_advice_for_read_csv_keeps_what_was_given_before(r, name, code):
    frame, _ = follow_in_read_csv(TYPO, [name, name])
    expected = r(f"unname(as.matrix({code})) + 0", content=TYPO)
    assert_same_bits(frame.select_dtypes("number"), expected)


def test_all_advice_has_a_case(cluster, monkeypatch):
    given, advice = [], Reading.advice

    def noting_the_caller(self, **options):
        caller = sys._getframe(1)
        place = Path(caller.f_code.co_filename).name, caller.f_code.co_name
        given.append((place, caller.f_lasti, advice(self, **options)))
        return given[-1][-1]

    monkeypatch.setattr(Reading, "advice", noting_the_caller)
    _, taken = follow_in_read_csv(TYPO, ["text", "text"])
    followed = {(place, call) for place, call, text in given if text in taken}
    for source, options, typed in CASES.values():
        given.clear()
        message = cluster.refusal(file_of(source), options)
        followed |= {
            (place, call)
            for place, call, text in given
            if text in message and any(is_followed(text, each) for each in typed)
        }
    calls = Counter(
        (path.name, function.name)
        for path in PACKAGE.rglob("*.py")
        for function in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute) and node.attr == "advice"
    )
    assert Counter(place for place, _ in followed) == calls


def test_no_advice_goes_around_the_count():
    folders = PACKAGE / "_io" / "table", PACKAGE / "_cli" / "source"
    paths = [PACKAGE / "_cli" / "analysis.py", *(p for f in folders for p in f.rglob("*.py"))]
    spelt_out = {
        option
        for path in paths
        for statement in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(statement, ast.Raise) or path.name == "problems.py"
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for option in re.findall(r"--[a-z-]+(?: \w+$)?|\b[a-z_]+=", node.value)
    }
    assert not spelt_out
