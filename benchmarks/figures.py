"""Heat maps, from a table to a PNG, beside seaborn's `clustermap` with fastcluster."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn

import pyhclust as ph
from benchmarks.timing import Row, in_r, race, resident_peak, seconds
from pyhclust.validation import assert_identical
from tests.cases import table

_GROUP = "Heat maps"
_IN_R = {
    "pheatmap": "pheatmap::pheatmap(x)$tree_row$order",
    "heatmap_2": "gplots::heatmap.2(x)$rowInd",
    "heatmap": "heatmap(x)$rowInd",
}
_READ = "import sys, pandas as pd; x = pd.read_pickle(sys.argv[1])"
_OURS = f"{_READ}; import pyhclust; pyhclust.pheatmap(x).figure.savefig(sys.argv[2])"
_CLUSTERMAP = "import seaborn; seaborn.clustermap(x, method='complete').figure.savefig(sys.argv[2]"
_MOST_MEMORY = 2**30


def _genes(n: int, width: int) -> pd.DataFrame:
    x = pd.DataFrame(table("clustered", n, width, seed=n))
    return x.add_prefix("sample ").add_prefix("gene ", axis=0)


def _saved(draw: Callable[[], Any], png: Path) -> Any:
    drawn = draw()
    drawn.figure.savefig(png, dpi=100)
    plt.close(drawn.figure)
    return drawn


def _calls(n: int, width: int, png: Path) -> Iterator[Row]:
    x = _genes(n, width)
    clustermap = partial(seaborn.clustermap, x, method="complete")
    for name, code in _IN_R.items():
        drawing = f"png(file, 700, 700); order <- {code}; dev.off(); order"
        r_seconds, expected = in_r(drawing, "x <- as.matrix(x)", x=x, file=str(png))

        def check(drawn: Any, expected: Any = expected) -> None:
            is_pheatmap = isinstance(drawn, ph.Pheatmap)
            assert_identical(drawn.tree_row.order if is_pheatmap else drawn.row_ind, expected)

        ours = partial(_saved, partial(getattr(ph, name), x), png)
        peers = {"seaborn": partial(_saved, clustermap, png)}
        row = race(_GROUP, f"{name}, {n:,} x {width}", ours, peers, check)
        row.others["R"] = r_seconds
        yield row


def _process(*arguments: Any, **variables: str) -> None:
    environment = os.environ | variables | {"MPLBACKEND": "agg"}
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)


def _processes(png: Path) -> Iterator[Row]:
    pickle, csv = png.with_suffix(".pickle"), png.with_suffix(".csv")
    script = partial(_process, "-c", _OURS, pickle, png)
    peer = partial(_process, "-c", f"{_READ}; {_CLUSTERMAP})", pickle, png)
    command = partial(_process, "-m", "pyhclust", "cluster", csv, "--heatmap", png)
    read_csv = _READ.replace("read_pickle(", "read_csv(index_col=0, filepath_or_buffer=")
    peer_of_command = partial(_process, "-c", f"{read_csv}; {_CLUSTERMAP}, dpi=300)", csv, png)

    _genes(200, 20).to_pickle(pickle)
    _genes(200, 20).to_csv(csv)
    for name, ours, theirs in (
        ("script", script, peer),
        ("cluster --heatmap", command, peer_of_command),
    ):
        with tempfile.TemporaryDirectory() as empty:
            run = partial(ours, NUMBA_CACHE_DIR=empty)
            first, later = seconds(run), min(seconds(run) for _ in range(2))
        peers = {"seaborn": min(seconds(theirs) for _ in range(2))}
        yield Row(_GROUP, f"whole {name}, 200 x 20", later, None, peers)
        yield Row(_GROUP, f"whole {name}, 200 x 20, very first run", first, None, peers)

    _genes(20_000, 20).to_pickle(pickle)
    peak = resident_peak(_OURS, pickle, png)
    assert peak < _MOST_MEMORY
    yield Row(
        _GROUP, "whole script, 20,000 x 20", seconds(script), peak, {"seaborn": seconds(peer)}
    )


def heat_maps() -> Iterator[Row]:
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as folder:
        png = Path(folder) / "map.png"
        yield from _processes(png)
        for n, width in (200, 20), (2_000, 60):
            yield from _calls(n, width, png)
