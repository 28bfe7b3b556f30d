"""Each observation's cluster, as CSV."""

import csv
import re
from typing import Any, TextIO

import pandas as pd

# A spreadsheet would run these as formulas, except for a plain number with a sign.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)\s*[-+=@]|[\t\r]")


def write_membership(clusters: Any, file: TextIO) -> None:
    """Write what `cutree` gives for one cut. Observations with no label are numbered from 1."""
    labels = clusters.index if isinstance(clusters, pd.Series) else range(1, len(clusters) + 1)
    texts = ("NA" if pd.isna(label) else str(label) for label in labels)
    inert = (f"'{text}" if _FORMULA.match(text) else text for text in texts)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(("label", "cluster"))
    writer.writerows(zip(inert, clusters.tolist(), strict=True))
