"""usage: python -m r_reference COMMAND

  test [ARGUMENT...]   run pytest with live R, passing the arguments on
  emulate [SYSTEM] [ARGUMENT...]
                       run the tests that need no R on windows, linux-aarch64, or both
  run PROGRAM...       run a program with R and the test, lint, manual and benchmark extras
  rscript PLATFORM FILE [ARGUMENT...]
                       run an R script in the R of x86_64, linux-aarch64 or macos-arm64
  fixtures             regenerate fixtures/ and the conformance suite from all three Rs
  answers [GROUP...]   regenerate only fixtures/answers/, or some of its files
  wgcna                regenerate only WGCNA's answers and colours, from Debian's package
  versions             check the fixtures against five versions of R

Each command first fetches what it needs into ~/.cache/pyhclust-reference.
"""

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

from r_reference import pins
from r_reference.environments import CHECKOUT, activated, conda_environment, project_environment
from r_reference.platforms import PLATFORMS, conda_r, with_wgcna
from r_reference.systems import SYSTEMS


def run(extras: str, command: Sequence[str]) -> NoReturn:
    r_prefix = conda_environment(pins.REFERENCE)
    os.execvpe(
        command[0], list(command), activated(r_prefix, project_environment(r_prefix, extras))
    )


def rscript(specs: Sequence[str], script: str, *arguments: str) -> None:
    conda_r(specs).run(f"r_reference/{script}", *arguments, cwd=CHECKOUT)


def regenerate_fixtures() -> None:
    for script in ("tables.R", "datasets.R", "inputs.R", "record.R", "lung.R"):
        rscript(pins.REFERENCE, script)
    for platform, r in PLATFORMS.items():
        suite = f"pyhclust/validation/_conformance/{platform}.json.gz"
        r().run("r_reference/conformance.R", suite, cwd=CHECKOUT)
    rscript(pins.WITH_NCI60, "nci60.R")
    for version in pins.DIFFERING_VERSIONS:
        rscript(pins.VERSIONS[version], "record.R", "differences")
    record_wgcna()
    record_answers()


def record_wgcna() -> None:
    with_wgcna().run("r_reference/wgcna.R", cwd=CHECKOUT)


def record_answers(*groups: str) -> NoReturn:
    run("test", ["python", "-m", "r_reference.answers", *groups])


def check_versions() -> None:
    for specs in pins.VERSIONS.values():
        rscript(specs, "check.R")


def emulate(systems: Iterable[str], arguments: Sequence[str]) -> None:
    failed = []
    for system in systems:
        python = SYSTEMS[system]()
        try:
            python.run("-m", "pytest", "-m", "not live_r", "--timeout=7200", *arguments)
        except subprocess.CalledProcessError:
            failed.append(system)
    if failed:
        sys.exit(f"The tests failed on {' and '.join(failed)}.")


def main(arguments: Sequence[str]) -> None:
    match arguments:
        case ["test", *rest]:
            run("test", ["python", "-m", "pytest", *rest])
        case ["emulate", system, *rest] if system in SYSTEMS:
            emulate([system], rest)
        case ["emulate", *rest]:
            emulate(SYSTEMS, rest)
        case ["run", program, *rest]:
            run("test,lint,manual,benchmark", [program, *rest])
        case ["rscript", platform, script, *rest] if platform in PLATFORMS:
            PLATFORMS[platform]().run(script, *rest)
        case ["fixtures"]:
            regenerate_fixtures()
        case ["answers", *groups]:
            record_answers(*groups)
        case ["wgcna"]:
            record_wgcna()
        case ["versions"]:
            check_versions()
        case ["-h" | "--help"]:
            print(__doc__)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    if sys.platform == "win32":
        sys.exit('r_reference needs Linux, which WSL provides. Here, run pytest -m "not live_r".')
    try:
        main(sys.argv[1:])
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"r_reference: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
