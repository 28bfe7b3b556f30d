"""Line up labelled input with the observations that it describes.

Where R has no such argument, the labels decide. Where R goes by position, so do we, but the same
labels in another order are refused: R's result would be silently wrong. Here rows with no labels
are numbered from 0, as pandas numbers them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, are_equal, labels_of, name_of, names_in_r
from pyhclust._runtime.arrays import Ints


def require_same_order(given: Any, name: str, wanted: Labels, wanted_as: str) -> None:
    """Refuse a Series or frame that has the `wanted` labels in another order.

    `wanted_as` is the code by which the user gets those labels, such as "d.labels".
    """
    if isinstance(given, pd.Series | pd.DataFrame):
        by_label = f"{name}.sort_index()" if wanted is None else f"{name}.loc[{wanted_as}]"
        refuse_another_order(given.index, wanted, name, by_label, f"{name}.to_numpy()")


def refuse_another_order(
    offered: Labels, wanted: Labels, name: str, by_label: str, by_position: str
) -> None:
    """Raise if `offered` has the `wanted` labels in another order.

    `by_label` and `by_position` are the code that the message suggests passing instead.
    """
    if offered is None or (wanted is not None and len(offered) != len(wanted)):
        return
    wanted = pd.RangeIndex(len(offered)) if wanted is None else wanted
    if are_equal(offered, wanted):
        return
    codes = pd.factorize(offered.to_flat_index().append(wanted.to_flat_index()))[0].reshape(2, -1)
    is_moved = codes[0] != codes[1]
    if is_moved.any() and np.array_equal(*np.sort(codes)):
        at = int(is_moved.argmax())
        raise ValueError(
            f"{name} has the same labels in another order: {name_of(offered, at)} stands in the "
            f"place of {name_of(wanted, at)}. "
            + (f"To match by label, pass {by_label}. " if wanted.is_unique else "")
            + f"To go by position, as R does, pass {by_position}"
        )


def matched_by_label(given: Any, name: str, wanted: Labels, wanted_as: str) -> Any:
    """A Series or a mapping in the order of `wanted`. What shares no label goes by position."""
    if isinstance(given, Mapping):
        given = series_by_label(given, name, wanted, wanted_as)
    elif not isinstance(given, pd.Series):
        return given
    elif wanted is None or not _shares_labels(given.index, wanted):
        require_same_order(given, name, wanted, wanted_as)
        return given
    if wanted is None or are_equal(given.index, wanted):
        return given
    is_found, used = wanted.isin(given.index), given[given.index.isin(wanted)]
    if not is_found.all():
        problem = f"has no value for {name_of(wanted, int(is_found.argmin()))}"
    elif not used.index.is_unique:
        problem = f"has {name_of(used.index, int(used.index.duplicated().argmax()))} twice"
    else:
        return used.loc[wanted]
    raise ValueError(f"{name} {problem}. To go by position, pass a list with one value for each")


def series_by_label(
    given: Mapping[Any, Any], name: str, wanted: Labels, wanted_as: str
) -> "pd.Series[Any]":
    """A mapping as a Series. It is refused if there are no labels to match its keys with."""
    if wanted is None:
        raise ValueError(f"{name} is given by label, but {wanted_as} is None. Pass a list")
    return pd.Series(given)


def rows_by_label(
    offered: "pd.Index[Any]", name: str, wanted: Labels, wanted_as: str, count: int
) -> Ints:
    """For each of `count` observations, its row in the index `offered`, or -1 if it has none.

    Where either side has no labels, they go by position.
    """
    if wanted is None:
        sort = f"{name}.sort_index()"
        refuse_another_order(offered, None, name, sort, f"{name}.reset_index(drop=True)")
    if wanted is None or are_equal(offered, wanted) or not _has_labels_for(offered, wanted):
        if len(offered) != count:
            raise ValueError(f"{name} has {len(offered)} values for {count} observations")
        return np.arange(count)
    names, wanted_names = names_in_r(offered), names_in_r(wanted)
    used = np.flatnonzero(names.isin(wanted_names))
    if used.size == 0:
        raise ValueError(unmatched(offered, name, wanted, wanted_as))
    if (is_repeated := names[used].duplicated()).any():
        raise ValueError(f"{name} has {name_of(offered, used[is_repeated.argmax()])} twice")
    return np.append(used, -1)[names[used].get_indexer(wanted_names)]


def unmatched(offered: "pd.Index[Any]", name: str, wanted: "pd.Index[Any]", wanted_as: str) -> str:
    """The message for an index that shares no label with `wanted`."""
    example = f"such as {name_of(offered, 0)}" if len(offered) else "as it is empty"
    return (
        f"no label of {name}, {example}, is among {wanted_as}, such as {name_of(wanted, 0)}. "
        f"To go by position, pass {name}.set_axis({wanted_as})"
    )


def _has_labels_for(offered: "pd.Index[Any]", wanted: "pd.Index[Any]") -> bool:
    return labels_of(offered) is not None or _shares_labels(offered, wanted)


def _shares_labels(offered: "pd.Index[Any]", wanted: "pd.Index[Any]") -> bool:
    """Whether any label is shared. An automatic index may overlap by chance, so it needs all."""
    is_found = wanted.to_flat_index().isin(offered)
    return bool(is_found.all() if labels_of(offered) is None else is_found.any())
