import io
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from pyhclust._cli.source import load

pytestmark = pytest.mark.live_r

CLEAN = "name,u,v\nZoë,6.310724,1\n007,2,NA\nNA,3.5,4\nd,9,2\n"


def stages(output):
    return re.findall(r"^(\w+): .* identical$", output, re.MULTILINE)


def test_every_stage(command, pytestconfig, r):
    path = pytestconfig.rootpath / "fixtures/data/usarrests.csv"
    status, output, _ = command("verify", path, "--scale", "--method", "average", "-k", 4)
    assert (status, stages(output)) == (0, ["read", "scale", "dist", "hclust", "cutree"])
    assert output.endswith(f"pyhclust and R {r.version} are identical.\n")
    assert command("verify", path, "--transpose", "--height", 500)[0] == 0


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.encode("utf-16"), []),
        (CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"), []),
        (f"A title\n\n{CLEAN},,\n".replace(",", " , ").encode(), []),
        (CLEAN.replace("\n", ",,\n").encode(), []),
        (CLEAN.replace(",NA\n", ",?\n").encode(), ["--na-strings", "?"]),
        (f"{CLEAN}Source: a survey\n".encode(), ["--nrows", 4]),
        (CLEAN.replace(",9,", ',"9,000",').encode(), ["--thousands", ","]),
        (CLEAN.replace("\nd,", '\n"a ""b"",\nc",').encode(), ["--columns", "u"]),
    ],
)
def test_files_as_people_save_them(command, content, options):
    Path("table.csv").write_bytes(content)
    status, output, messages = command("verify", "table.csv", "--row-names", 1, *options)
    assert (status, stages(output)) == (0, ["read", "dist", "hclust"]), output + messages


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("write.table(mtcars, 'x.txt')", []),
        ("write.csv(iris, gzfile('x.csv.gz'))", ["--drop", "Species"]),
        ("write.csv(cars, 'x.csv', row.names = FALSE)", []),
        ("write.csv(as.matrix(eurodist), 'x.csv')", []),
        ("saveRDS(eurodist, 'x.rds')", []),
        ("saveRDS(as.matrix(eurodist), 'x.rds')", []),
        ("saveRDS(iris, 'x.rds')", ["--columns", "2,4"]),
        ("saveRDS(volcano, 'x.rds')", ["--drop", "1", "--nrows", 20]),
    ],
)
def test_files_as_r_saves_them(command, r, code, options):
    r(code)
    status, output, messages = command("verify", *Path().iterdir(), *options)
    assert (status, stages(output)[0], stages(output)[-1]) == (0, "read", "hclust"), messages


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert stages(command("verify", "-")[1]) == ["read", "dist", "hclust"]


def test_a_workbook_is_checked_from_its_numbers_on(command):
    pd.DataFrame({"u": [1, 2, 6], "v": [3, 1, 2]}).to_excel("x.xlsx", index=False)
    status, output, _ = command("verify", "x.xlsx")
    assert (status, stages(output)) == (0, ["dist", "hclust"])
    assert "read: not compared" in output


def test_a_reader_that_rounds_as_python_does_is_caught(command, monkeypatch):
    def read_as_python(*arguments, read=load.read_input):
        table = read(*arguments)
        table.data.loc["Zoë", "u"] = 6.310724
        return table

    Path("table.csv").write_text(CLEAN, "utf-8")
    monkeypatch.setattr(load, "read_input", read_as_python)
    status, output, _ = command("verify", "table.csv")
    assert (status, stages(output)) == (1, [])
    assert re.search(r"at read\.\n.*1 unit in the last place.*row 'Zoë', column 'u'", output)


def test_bad_input(command):
    Path("table.csv").write_text(CLEAN, "utf-8")
    status, _, messages = command("verify", "table.csv", "-k", 9)
    assert status == 2
    assert "R stops at cutree too" in messages
