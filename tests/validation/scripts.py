"""Write a pair of scripts in the current folder, and compare them."""

from pathlib import Path
from textwrap import dedent

from pyhclust.validation import compare_scripts
from pyhclust.validation._recordings import RecordedR


def write(r_code, python_code):
    Path("a.R").write_text(dedent(r_code).lstrip("\n"), "utf-8")
    Path("a.py").write_text(dedent(python_code).lstrip("\n"), "utf-8")


def compared(r_code, python_code, **given):
    write(r_code, python_code)
    return compare_scripts("a.R", "a.py", **given)


def place(report):
    return report.first.name, report.first.r_line, report.first.python_line


def recorded(record=False, **given):
    return compare_scripts("a.R", "a.py", RecordedR(Path("r.json"), record, "Renew."), **given)
