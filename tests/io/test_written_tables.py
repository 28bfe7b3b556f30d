"""Tables that R, pandas and NumPy write are read right, or refused with advice that works.

The numbers are eighths, which every writer and reader keeps exactly. So the right result is the
table that was written.
"""

import csv
import random
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from pyhclust import read_csv
from tests.io.advice import advised_keywords

TABLES = 300
MOST_STEPS = 4
COLUMNS = {
    "small": lambda rng, row: rng.randint(0, 9),
    "signed": lambda rng, row: rng.randint(-800, 800) / 8,
    "positive": lambda rng, row: rng.randint(8, 800) / 8,
    "years": lambda rng, row: rng.randint(1800, 2100),
    "count": lambda rng, row: row + 1,
    "empty": lambda rng, row: np.nan,
}


class Written(NamedTuple):
    path: object
    frame: pd.DataFrame
    sep: str
    has_header: bool
    has_labels: bool
    how: object


def draw_frame(rng, has_labels=True):
    count, width = rng.choice([2, 3, 4, 7, 20, 230]), rng.randint(1, 5)
    gaps = rng.choice([0, 0, 0.1, 0.4])
    columns = [rng.choice([*COLUMNS.values()]) for _ in range(width)]
    values = np.array([[draw(rng, row) for draw in columns] for row in range(count)], float)
    values[np.reshape([rng.random() < gaps for _ in values.flat], values.shape)] = np.nan
    values[rng.randrange(count), rng.randrange(width)] = 3  # There is something to read.
    names = rng.choice(["abcde", ["x1", "x.2", "Sepal_3", "0h", "µg"], map(str, range(5))])
    labels = rng.choice([None, "r{}", "00{}", "1{}0"]) if has_labels else None
    index = labels and [labels.format(row) for row in range(count)]
    return pd.DataFrame(values, index, [*names][:width])


def by_r(r, rng, folder):
    calls, cases = [], []
    for number in range(TABLES):
        frame, path = draw_frame(rng), folder / f"{number}.txt"
        function = rng.choice(["write.table"] * 3 + ["write.csv", "write.csv2"])
        sep = {"write.csv": ",", "write.csv2": ";"}.get(function) or rng.choice(" \t,;")
        has_labels, has_header = rng.random() < 0.6, True
        how = f"quote = {rng.choice('TTF')}, row.names = {'FT'[has_labels]}"
        how += f", na = '{rng.choice(['NA', ''])}'"
        if function == "write.table":
            names = rng.choice(["T", "T", "F", "NA" if has_labels else "T"])
            dec, has_header = rng.choice("..," if sep != "," else "."), names != "F"
            how += f", sep = {sep!r}, dec = '{dec}', col.names = {names}"
        cells = ", ".join(map(str, frame.to_numpy().ravel("F"))).replace("nan", "NA")
        if isinstance(frame.index, pd.RangeIndex):
            frame.index = (frame.index + 1).astype(str)
        names = f"list(c({str([*frame.index])[1:-1]}), c({str([*frame.columns])[1:-1]}))"
        table = f"as.data.frame(matrix(c({cells}), {len(frame)}, dimnames = {names}))"
        calls.append(f"{function}({table}, '{path.as_posix()}', {how})")
        cases.append(Written(path, frame, sep, has_header, has_labels, f"{function}({how})"))
    r("\n".join([*calls, "NULL"]))
    return cases


def by_pandas(rng, folder):
    for number in range(TABLES):
        frame, path, sep = draw_frame(rng), folder / f"{number}.txt", rng.choice(",,,\t; ")
        how = {
            "sep": sep,
            "index": rng.random() < 0.6,
            "header": rng.random() < 0.8,
            "na_rep": rng.choice(["", "", "NA", "NaN"]),
            "decimal": rng.choice("..," if sep != "," else "."),
            "float_format": rng.choice([None, None, "%.3f", "%g"]),
            "quoting": rng.choice([csv.QUOTE_MINIMAL] * 4 + [csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
        }
        frame.to_csv(path, **how)
        yield Written(path, frame, sep, how["header"], how["index"], how)


def by_numpy(rng, folder):
    for number in range(TABLES):
        frame, path = draw_frame(rng, False), folder / f"{number}.txt"
        sep = rng.choice("  ,\t;")
        names, has_header = sep.join(frame.columns), rng.random() < 0.5
        how = {
            "delimiter": sep,
            "fmt": rng.choice(["%.18e", "%.18e", "%g", "%.3f", "%10.4f"]),
            "header": rng.choice(["", "Run 7\n"]) + names if has_header else "",
            "comments": rng.choice(["# ", "# ", ""]),
        }
        if how["comments"]:
            how["header"] = how["header"] or rng.choice(["", "measurements", "Made in May, by us."])
            how["footer"] = rng.choice(["", "", "end", "That is all, for now"])
        np.savetxt(path, frame, **how, encoding="utf-8")
        yield Written(path, frame, sep, has_header and not how["comments"], False, how)


def is_right(case, ours):
    frame = case.frame
    if case.has_labels and not isinstance(ours.index, pd.RangeIndex):
        if ours.index.tolist() != frame.index.astype(str).tolist():
            return False
    elif case.has_labels:  # With no header, nothing marks the first column as labels.
        if case.has_header or ours.iloc[:, 0].isna().any():
            return False
        ours = ours.iloc[:, 1:]
    if case.has_header and ours.columns.tolist() != frame.columns.tolist():
        return False
    if any(dtype.kind not in "bif" for dtype in ours.dtypes):
        return False
    ours, expected = ours.astype(float).to_numpy(), frame.to_numpy()
    if not case.has_header:  # Empty columns with no name are clutter.
        ours, expected = (x[:, ~np.isnan(x).all(axis=0)] for x in (ours, expected))
    if expected.shape[1] == 1 and not case.has_labels:  # A missing value may be an empty line.
        ours, expected = (x[~np.isnan(x)] for x in (ours, expected))
    return np.array_equal(ours, expected, equal_nan=True)


def steps_to_the_table(case, options, steps=0):
    """How many pieces of advice it takes a user who knows the file, or None if they mislead."""
    try:
        return steps if is_right(case, read_csv(case.path, **options)) else None
    except ValueError as error:
        advice = advised_keywords(str(error)) if steps < MOST_STEPS else []
    for more in advice:
        more = {name: case.sep if value is ... else value for name, value in more.items()}
        if options | more != options and (
            found := steps_to_the_table(case, options | more, steps + 1)
        ):
            return found
    return None


def is_another_table(case):
    """Whether a different table, and the likelier one, would be written with the same bytes."""
    text, is_narrow = case.path.read_text("utf-8"), case.frame.shape[1] + case.has_labels == 1
    is_title_a_header = text.startswith("Run 7\n0") and case.frame.shape[1] <= 3
    return is_title_a_header or (is_narrow and "," in text and not case.has_header)


def check(cases):
    cases = [case for case in cases if not is_another_table(case)]
    steps = [steps_to_the_table(case, {}) for case in cases]
    wrong = [case for case, count in zip(cases, steps, strict=True) if count is None]
    wrong.sort(key=lambda case: case.path.stat().st_size)
    shown = (f"{case.how}\n{case.path.read_text('utf-8')[:120]!r}" for case in wrong[:10])
    assert not wrong, "\n".join([f"{len(wrong)} are wrong", *shown])
    # Refusing everything would be safe, but of no use.
    named = [
        n for case, n in zip(cases, steps, strict=True) if case.has_header and "b" in case.frame
    ]
    assert named.count(0) > 0.8 * len(named)


@pytest.fixture
def rng():
    return random.Random(9)


def test_r(r, rng, tmp_path):
    check(by_r(r, rng, tmp_path))


def test_pandas(rng, tmp_path):
    check(by_pandas(rng, tmp_path))


def test_numpy(rng, tmp_path):
    check(by_numpy(rng, tmp_path))
