"""Each stage run on both sides: equal bits where R answers, and a ValueError where it stops."""

import warnings
from contextlib import contextmanager
from pathlib import Path

import pytest

from pyhclust import cutree, dist, hclust
from pyhclust.validation._session import RError
from tests.cases import LINKAGES
from tests.exact import assert_same_bits, assert_same_tree

_TREE_OR_NULL = (Path(__file__).parents[2] / "r_reference" / "tree_or_null.R").read_text()
_ALL_TREES = f"""
    {_TREE_OR_NULL}
    sapply(linkages, tree_or_null, d = d, members = members, simplify = FALSE)
"""


@contextmanager
def naming(case):
    """Say which case of a loop failed."""
    try:
        yield
    except Exception as error:
        error.add_note(f"in {case}")
        raise


def check_dist(r, x, metric, p=2.0):
    expected = r("c(dist(x, metric, p = p))", x=x, metric=metric, p=p)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_same_bits(dist(x, metric, p=p, r_version=r.version), expected)
    assert bool(caught) == bool(r.warnings), (caught, r.warnings)
    return expected


def trees_of_points(r, x, metric="euclidean", p=2.0, members=None):
    """Our tree for each linkage that has one, checked against R's."""
    code = "d <- dist(x, metric, p = p)" + _ALL_TREES
    expected = r(code, x=x, metric=metric, p=p, members=members, linkages=LINKAGES)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return _checked(dist(x, metric, p=p, r_version=r.version), members, expected)


def trees_of_distances(r, d, members=None):
    return _checked(d, members, r(_ALL_TREES, d=d, members=members, linkages=LINKAGES))


def _checked(d, members, expected):
    trees = {}
    for method in LINKAGES:
        with naming(method):
            try:
                trees[method] = hclust(d, method, members)
            except ValueError:
                if expected[method] is not None:
                    raise
            else:
                assert expected[method] is not None, "R has no answer, and we gave one"
                assert_same_tree(trees[method], expected[method])
    return trees


def check_cutree(r, tree, k=None, h=None):
    try:
        expected = r("cutree(tree, k, h)", tree=tree, k=k, h=h)
    except RError:
        with pytest.raises(ValueError, match=r"\b[kh]\b"):
            cutree(tree, k, h)
    else:
        assert_same_bits(cutree(tree, k, h), expected)
