"""Other libraries, each with the settings that bring it closest to R.

pyhclust conformance --implementation examples.adapters:scipy_linkage
"""

import numpy as np

# R's name: SciPy's name, and whether SciPy squares distances that R takes as given.
METHODS = {
    "single": ("single", False),
    "complete": ("complete", False),
    "average": ("average", False),
    "mcquitty": ("weighted", False),
    "ward.D2": ("ward", False),
    "ward.D": ("ward", True),
    "centroid": ("centroid", True),
    "median": ("median", True),
}


def scipy_linkage(d, method):
    from scipy.cluster.hierarchy import linkage

    return _as_in_r(linkage, d, method)


def fastcluster_linkage(d, method):
    from fastcluster import linkage

    return _as_in_r(linkage, d, method)


def sklearn_linkage(d, method, points):
    from scipy.spatial.distance import squareform
    from sklearn.cluster import AgglomerativeClustering

    if method in ("single", "complete", "average"):
        data, settings = squareform(d), {"linkage": method, "metric": "precomputed"}
    elif method == "ward.D2" and points is not None:
        data, settings = points, {"linkage": "ward"}
    else:
        raise NotImplementedError(f"scikit-learn has no {method} for these distances")
    model = AgglomerativeClustering(n_clusters=None, distance_threshold=0, **settings).fit(data)
    # R and SciPy put the lower number on the left.
    children = np.sort(model.children_, axis=1)
    sizes = [1] * len(data)
    for left, right in children:
        sizes.append(sizes[left] + sizes[right])
    return np.column_stack([children, model.distances_, sizes[len(data) :]])


def _as_in_r(linkage, d, method):
    name, squares = METHODS[method]
    matrix = linkage(np.sqrt(d) if squares else d, name)
    if squares:
        matrix[:, 2] **= 2
    return matrix
