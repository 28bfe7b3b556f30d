"""An ecological analysis and its port pass `pyhclust compare`."""

import re
from pathlib import Path

SCRIPTS = [Path(__file__).parent / "mite" / name for name in ("analysis.R", "analysis.py")]


def test_all_is_identical_but_what_passes_through_lapack(r, command, tmp_path):
    r("data(mite, package = 'vegan'); write.csv(mite, to)", to=tmp_path / "mite.csv")
    tolerances = ["--tolerance", "pca=1e-11", "--tolerance", "pcoa=1e-11"]
    status, output, messages = command("compare", *SCRIPTS, *tolerances)
    assert status == 0, output + messages
    verdicts = dict(line.split()[:2] for line in output.partition("\n\n")[0].splitlines())
    assert set(verdicts) == set(re.findall(r"^(\w+) <- ", SCRIPTS[0].read_text(), re.MULTILINE))
    assert {name for name in verdicts if verdicts[name] != "identical"} <= {"pca", "pcoa"}
