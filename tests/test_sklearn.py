import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyhclust import as_matrix, dist
from pyhclust.sklearn import HierarchicalClustering
from tests.exact import assert_same_tree


@pytest.fixture
def arrests():
    return pd.read_csv("fixtures/data/usarrests.csv", index_col=0)


@parametrize_with_checks(
    [HierarchicalClustering(), HierarchicalClustering(method="ward.D2", metric="manhattan")]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_in_a_pipeline(r, arrests):
    pipeline = make_pipeline(FunctionTransformer(np.sqrt), HierarchicalClustering(4, method="ave"))
    expected = "hclust(dist(sqrt(USArrests)), 'average')"
    np.testing.assert_array_equal(pipeline.fit_predict(arrests) + 1, r(f"cutree({expected}, 4)"))
    assert_same_tree(pipeline[-1].tree_, r(expected))
    assert pipeline[-1].tree_.labels.equals(arrests.index)
    assert list(pipeline[-1].feature_names_in_) == list(arrests.columns)


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame.convert_dtypes,
        pd.DataFrame.to_numpy,
        lambda frame: np.ma.array(frame.fillna(0), mask=frame.isna()),
    ],
)
def test_missing_values_and_a_cut_by_height(r, form):
    air = pd.read_csv("fixtures/data/airquality.csv")
    model = HierarchicalClustering(height=150, metric="minkowski", p=3, r_version=r.version)
    with pytest.raises(ValueError, match="Set allow_nan=True"):
        model.fit(form(air))
    model.set_params(allow_nan=True)
    expected = r("cutree(hclust(dist(airquality, 'minkowski', p = 3)), h = 150)")
    np.testing.assert_array_equal(model.fit_predict(form(air)) + 1, expected)
    assert model.n_clusters_ == expected.max()


@pytest.mark.parametrize("form", [as_matrix, lambda d: as_matrix(d).to_numpy(), lambda d: d])
def test_precomputed_distances(r, arrests, form):
    model = HierarchicalClustering(metric="precomputed").fit(form(dist(arrests)))
    assert_same_tree(model.tree_, r("hclust(dist(USArrests))"))
    assert (model.n_clusters_, model.n_features_in_) == (2, 50)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_clusters": 2, "height": 1}, "not both"),
        ({"n_clusters": 51}, "n_clusters == 51, must be <= 50"),
        ({"n_clusters": [2, 3]}, "n_clusters must be an instance of int"),
        ({"height": [2, 3]}, "height must be"),
        ({"metric": "cosine"}, "must be one of"),
    ],
)
def test_bad_settings(arrests, settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        HierarchicalClustering(**settings).fit(arrests)


def test_distances_are_not_taken_for_data(arrests):
    with pytest.raises(TypeError, match="precomputed"):
        HierarchicalClustering().fit(dist(arrests))
