"""usage: python -m r_reference.installed PLATFORM [GROUP...]

Put the cases of tests/recorded to the R on PATH, and hold pyhclust's profile for PLATFORM to its
answers. It runs on a Mac too, and needs the test extra, and R 4.5 with vegan and dynamicTreeCut.
"""

import os
import sys
import warnings

from pyhclust import options
from pyhclust.validation._conformance.checksum import checksum
from r_reference.answers import answers
from r_reference.platforms import PLATFORMS, R
from r_reference.programs import Program
from tests.recorded.answers import GROUPS, cases_of


def agrees(group: str) -> bool:
    cases = cases_of(group)
    expected = answers(R(Program(["R"], os.environ)), cases)
    wrong = [
        case.name
        for case, answer in zip(cases, expected, strict=True)
        if checksum(case.python(**case.inputs)) != checksum(answer)
    ]
    print(f"{group}: {len(cases) - len(wrong)} of {len(cases)} are R's", *wrong, sep="\n  ")
    return not wrong


if __name__ == "__main__":
    match sys.argv[1:]:
        case [platform, *groups] if platform in PLATFORMS and set(groups) <= set(GROUPS):
            warnings.simplefilter("ignore")  # The cases hold what R warns of.
            with options(r_platform=platform):
                failed = [group for group in groups or GROUPS if not agrees(group)]
            sys.exit(f"pyhclust differs from this R in {', '.join(failed)}." if failed else 0)
        case _:
            sys.exit(__doc__)
