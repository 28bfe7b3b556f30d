"""Time pyhclust beside its peers, and check each result against R as it is timed."""

import argparse
import warnings

from benchmarks import (
    analysis,
    base,
    colours,
    commands,
    comparing,
    cutting,
    dendrograms,
    ecology,
    figures,
    first_analysis,
    million,
    mixed,
    platforms,
    report,
    resampling,
    small,
    trees,
)
from pyhclust import options
from pyhclust._linkage import plan

SUITES = {
    "points": trees.points,
    "matrices": trees.matrices,
    "distances": trees.distances,
    "beyond-r": trees.beyond_r,
    "million-rows": million.rows,
    "largest-in-r": trees.largest_in_r,
    "growth": trees.growth,
    "few-columns": trees.few_columns,
    "growth-of-complete": trees.growth_of_complete,
    "warm-loop": small.warm_loop,
    "process": small.process,
    "first-analysis": first_analysis.beside_rscript,
    "analysis": analysis.beside_r,
    "base": base.beside_r,
    "commands": commands.beside_their_parts,
    "mixed": mixed.beside_substitutes,
    "vegdist": ecology.distances,
    "around-vegdist": ecology.tables,
    "cutting": cutting.beside_r,
    "tree-functions": dendrograms.functions,
    "dendrograms": dendrograms.figures,
    "heat-maps": figures.heat_maps,
    "colours": colours.beside_r,
    "resampling": resampling.beside_r,
    "platforms": platforms.beside_the_default,
    "comparing": comparing.beside_pandas,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"of {', '.join(SUITES)}; all by default")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    options(progress=False)
    plan._MOST_WHILE_UNCOMPILED = 0  # The steady state. Two suites time first calls.
    warnings.simplefilter("ignore")  # k-means runs that stop early are still compared with R's.
    rows = []
    for name in arguments.suites or SUITES:
        for row in SUITES[name]():
            print(report.line(row), flush=True)
            rows.append(row)
    for group, members in report.grouped(rows).items():
        print(f"{group}: {report.summary(members)}")
    if arguments.write:
        report.write(rows)


main()
