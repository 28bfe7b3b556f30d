"""Every example of the README and the manual runs, in a folder that holds a copy of `fixtures/`.

A page's `python` blocks share one namespace, and those with `>>>` are doctests. In `console`
blocks each `$ pyhclust` line runs, and must print the lines shown below it; `...` stands for any
text. Blocks in other languages do not run.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from pyhclust._runtime import settings

CHECKOUT = Path(__file__).parents[1]
BLOCK = re.compile(r"^ *```(python|console)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (pyhclust\b(?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
NEEDS_R = re.compile(r"assert_matches_r\(|pyhclust verify|pyhclust compare .*\.R\b|rpy2")


def blocks_of(page):
    """The language, line number and text of each block that runs."""
    text = page.read_text(encoding="utf-8")
    return [
        (block[1], text.count("\n", 0, block.start(2)), textwrap.dedent(block[2]))
        for block in BLOCK.finditer(text)
    ]


def pages():
    for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]:
        if blocks := blocks_of(page):
            needs_r = any(NEEDS_R.search(code) for _, _, code in blocks)
            marks = [pytest.mark.live_r] if needs_r else []
            if any(language == "console" for language, _, _ in blocks):
                marks.append(pytest.mark.posix("sh"))
            yield pytest.param(page, id=page.name, marks=marks)


@pytest.fixture
def _readers_folder(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "fixtures", tmp_path / "fixtures")
    shutil.copytree(CHECKOUT / "examples/regression", tmp_path / "examples/regression")
    monkeypatch.chdir(tmp_path)
    before = settings._of_process.copy()
    yield
    settings._of_process[:] = before
    plt.close("all")


@pytest.mark.usefixtures("_readers_folder")
@pytest.mark.parametrize("page", list(pages()))
def test_examples(page):
    namespace = {"__name__": "__main__"}
    for language, line, code in blocks_of(page):
        if language == "console":
            for command, shown in COMMAND.findall(code):
                check_command(command, shown)
        elif re.search("^>>>", code, re.MULTILINE):
            namespace = check_doctest(code, namespace, page, line)
        else:
            exec(compile("\n" * line + code, page, "exec"), namespace)


def check_doctest(code, namespace, page, line):
    example = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), line)
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    report = []
    runner.run(example, out=report.append, clear_globs=False)
    assert not report, "".join(report)
    return example.globs


def check_command(command, shown):
    script = f'pyhclust() {{ {shlex.quote(sys.executable)} -m pyhclust "$@"; }}; {command}'
    variables = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    done = subprocess.run(
        script, shell=True, env=variables, input="", capture_output=True, encoding="utf-8"
    )
    printed = f"{done.stderr}\n{done.stdout}"
    problem = f"$ {command}\n{printed}"
    assert "Traceback" not in printed, problem
    assert done.returncode == 0 or shown.strip(), problem  # A page may show a refusal.
    for line in shown.splitlines():
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        assert re.search(f"^ *{pattern} *$", printed, re.MULTILINE), f"no {line!r} in\n{problem}"
