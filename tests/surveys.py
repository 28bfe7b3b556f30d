"""Seeded tables with columns of every kind, rich in ties and gaps."""

import numpy as np
import pandas as pd

_GRADES = pd.CategoricalDtype(["poor", "fair", "unused", "good", "best"], ordered=True)
_COLUMNS = {
    "tenths": lambda rng, n: rng.normal(2, 1.5, n).round(1),
    "count": lambda rng, n: rng.poisson(2, n),
    "flag": lambda rng, n: rng.integers(0, 2, n),
    "logical": lambda rng, n: pd.array(rng.random(n) < 0.4, "boolean"),
    "answer": lambda rng, n: rng.choice(["Yes", "no"], n),
    "text": lambda rng, n: rng.choice(["b", "A", "a", "C"], n),
    "factor": lambda rng, n: pd.Categorical(rng.choice(list("xyz"), n), list("zwyx")),
    "grade": lambda rng, n: pd.Categorical.from_codes(rng.choice([0, 1, 3, 4], n), dtype=_GRADES),
}


def survey(n, width, seed=0, gaps=0.0):
    """The first row is complete, so that each column shows its kind."""
    rng, columns = np.random.default_rng(seed), {}
    for number, kind in enumerate(np.resize(rng.permutation(list(_COLUMNS)), width), 1):
        is_gap = (rng.random(n) < gaps) & (np.arange(n) > 0)
        columns[f"{kind}{number}"] = pd.Series(_COLUMNS[kind](rng, n)).mask(is_gap)
    return pd.DataFrame(columns)
