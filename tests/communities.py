"""Tables of sites by species: full of zeros and ties, as surveys are."""

import numpy as np
from hypothesis import strategies as st

from tests.cases import WILD_VALUES, tables

METHODS = (
    *("manhattan", "euclidean", "canberra", "clark", "bray", "kulczynski", "jaccard", "gower"),
    *("altGower", "morisita", "horn", "binomial", "chao", "cao", "chisq", "chord", "hellinger"),
    "aitchison",
)
STANDARDISATIONS = (
    *("total", "max", "frequency", "normalize", "range", "rank", "standardize", "pa"),
    *("chi.square", "hellinger", "log", "clr"),
)

_COUNTS = st.sampled_from([0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 7.0, 100_000.0])
_COVER = st.sampled_from([0.0, 0.0, 0.05, 0.1, 0.3, 0.995, 1.0, 1.01, 2.005, 12.7])
_SIGNED = st.sampled_from([0.0, -0.0, -1.0, 1.0, -2.0, 2.0, 0.1, -0.1])
_NEAR_ZERO = st.sampled_from([0.0, 3e-16, 7e-16, 1e-15, 1.0, 1 + 2.0**-52, 1 + 2.0**-50])
_GAP = st.just(np.nan)
ORDINARY = (_COUNTS, _COVER, _COUNTS | _COVER | _GAP, _COUNTS | _GAP, _NEAR_ZERO)
ANY = (*ORDINARY, _SIGNED, _SIGNED | _GAP, *WILD_VALUES)


def communities(values=ANY):
    """Often more than sixteen rows, so that they fill the lanes."""
    return tables(values, max_rows=20, max_columns=6)


def survey(n, width, seed=0, *, whole=True, gaps=False):
    """No site is empty, and every two have a distance by every method."""
    rng = np.random.default_rng(seed)
    x = rng.choice([0, 0, 0, 0, 1, 1, 2, 3, 5, 40], (n, width)).astype(float)
    x[:, 0] = rng.integers(2, 5, n)
    if gaps:
        x[:, 1:][rng.random((n, width - 1)) < 0.2] = np.nan
    return x if whole else x * 0.7
