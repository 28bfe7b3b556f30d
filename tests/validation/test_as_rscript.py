"""Code runs as `Rscript` would run it, and a reset leaves nothing behind."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from pyhclust.validation import RError, RSession, _worker
from tests.exact import assert_same_bits

SCRIPTS = {
    "search path": "library(dplyr); p <- c(100, 110, 99); p - lag(p); search()",
    "masking": "scale <- function(x) 'mine'; scale(1); print <- function(x) cat('no'); 2; ls()",
    "top level": """interactive(); sys.nframe(); environmentName(environment())
        x <- 1; f <- function() x <<- x + 1; f(); x; get("x", globalenv())
        invisible(3); (y <- 4)""",
    "methods": """print.mine <- function(x, ...) cat("mine\\n"); structure(1, class = "mine")
        mean.mine <- function(x, ...) 7; sapply(list(structure(1, class = "mine")), mean)
        setClass("P", representation(x = "numeric"))
        setMethod("show", "P", function(object) cat("P\\n"))
        new("P", x = 1)""",
    "sourcing": """writeLines("twice <- function() 2 * n", "helper.R")
        source("helper.R"); n <- 21; twice()""",
    "functions": "f <- function(x)   { x+1 } # comment\nf; deparse(f); getOption('keep.source')",
    "arguments": """commandArgs(trailingOnly = TRUE)
        basename(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))""",
    "encoding": "zoë <- 'Zoë 東京'; nchar(zoë); toupper(zoë); c(é = 1); sort(c('b', 'A', 'a'))",
    "conditions": """tryCatch(warning("w"), warning = conditionMessage); try(stop("e"), TRUE)[0]
        signalCondition(simpleWarning("quiet")); options(warn = 2)
        class(try(as.integer("x"), TRUE))""",
    "recursion": "options(expressions = 5e5); f <- function() f(); class(try(f(), TRUE))",
    "quitting": "1; quit(status = 0); 2",
    "devices": "plot(1); names(dev.cur())",
}


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_prints_what_it_does_under_rscript(r, name):
    script = Path("script.R")
    script.write_text(f"sink('printed.txt')\n{SCRIPTS[name]}\nsink()", "utf-8")
    subprocess.run(["Rscript", script], check=True, capture_output=True)
    expected = Path("printed.txt").read_bytes()
    Path("printed.txt").unlink()
    r(script)
    r.reset()
    assert Path("printed.txt").read_bytes() == expected != b""


def test_a_package_masks_stats(r):
    assert_same_bits(r("library(dplyr); p <- c(100, 110, 99); p - lag(p)"), [np.nan, 10, -11])
    assert r.packages["dplyr"] == r("packageDescription('dplyr')$Version")[0]


@pytest.mark.parametrize(
    "content", [b"\xef\xbb\xbfx <- 'Zo\xc3\xab'\r\nx\r\n", b"# Zo\xeb\n'Zo\\u00eb'"]
)
def test_scripts_as_windows_saves_them(r, content):
    Path("script.R").write_bytes(content)
    assert r(Path("script.R")).tolist() == ["Zoë"]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("1\n\nnothing\n4", 3),
        ("for (i in 1:2) {\n  i\n  log('a')\n}", 3),
        ("f <- function() {\n  stop('no')\n}\nf()", 2),
        ("try(stop('caught'), TRUE)\nhclust(1)", 2),
        ("x <- 1\nx +* 2\n3", 2),
        ("x <- 1\n'\\q'", 2),
        ("1\nstop(simpleCondition('no error'))", 2),
        ("1\nstop(rawToChar(as.raw(0xe3)))", 2),
        ("1\nquit(status = 3)", 2),
        ("options(warn = 2)\nas.integer('x')", 2),
    ],
)
def test_an_error_names_its_line(r, code, line):
    Path("analysis.R").write_text(code)
    with pytest.raises(RError, match=rf"\(line {line} of analysis\.R\)$") as stop:
        r(Path("analysis.R"))
    assert stop.value.line == line


@pytest.mark.live_r
def test_code_is_utf_8_in_any_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    assert RSession()("c('Zoë', nchar('Zoë'))").tolist() == ["Zoë", "3"]


def test_a_last_value_with_no_form_is_none(r, recwarn):
    assert r("f <- function() 1") is None
    assert r("") is None
    assert not recwarn
    with pytest.warns(UserWarning, match="a function has no form"):
        assert r("f") is None


STATE = """list(
    search(), loadedNamespaces(), ls(all.names = TRUE), getOption("digits"), RNGkind(), getwd(),
    Sys.getenv("LEFT"), Sys.getlocale(), names(dev.cur()), sink.number(), list.files(tempdir()),
    format(structure(1, class = "left")), isClass("Left"), palette(), .libPaths(), pi
)"""
CHANGES = """library(cluster); attach(cars); .left <- 1; options(digits = 3); set.seed(1)
RNGkind("Wichmann-Hill"); setwd(tempdir()); Sys.setenv(LEFT = 1); Sys.setlocale("LC_COLLATE", "C")
pdf(NULL); sink(tempfile()); registerS3method("format", "left", function(x, ...) "left")
setClass("Left", representation(x = "numeric")); palette(c("red", "blue")); .libPaths(tempdir())
unlockBinding("pi", baseenv()); assign("pi", 3, baseenv())"""


@pytest.mark.live_r
@pytest.mark.parametrize("forks", [_worker.FORKS, False])
def test_a_reset_leaves_nothing(monkeypatch, forks):
    monkeypatch.setattr(_worker, "FORKS", forks)
    r = RSession()
    before = repr(r(STATE))
    r(CHANGES)
    assert repr(r(STATE)) != before
    draws = []
    for _ in range(2):
        r.reset()
        assert repr(r(STATE)) == before
        draws.append(r("runif(1)"))
    assert draws[0] != draws[1]
