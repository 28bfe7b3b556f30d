"""The groups of cases, and the files that hold the checksums of R's answers to them."""

import csv
from functools import cache
from importlib import import_module
from pathlib import Path

GROUPS = (
    "decimals",
    "statistics",
    "steps",
    "distances",
    "randomness",
    "ties",
    "datasets",
    "large",
    "mixed",
    "ecology",
    "agreement",
    "modules",
    "resampling",
)
_FOLDER = Path(__file__).parents[2] / "fixtures" / "answers"


def cases_of(group):
    return list(import_module(f"tests.recorded.{group}").cases())


@cache
def read_checksums(group):
    """By case, and then by platform."""
    with (_FOLDER / f"{group}.tsv").open(encoding="utf-8", newline="") as file:
        return {row.pop("case"): row for row in csv.DictReader(file, delimiter="\t")}


def write_checksums(group, names, checksums_by_platform):
    rows = [
        ("case", *checksums_by_platform),
        *zip(names, *checksums_by_platform.values(), strict=True),
    ]
    with (_FOLDER / f"{group}.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)
