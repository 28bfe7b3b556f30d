"""What the three heat maps share: sizes, tidy text, files and notebooks."""

import inspect
import io
import pickle
import pydoc
import tracemalloc
import warnings
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

from pyhclust import dist, heatmap, heatmap_2, pheatmap
from pyhclust._runtime import memory
from pyhclust.validation import assert_identical
from tests.cases import table
from tests.pictures import assert_tidy, chain
from tests.plot.cells import points_of, texts_of

each_heatmap = pytest.mark.parametrize("draw", [heatmap, heatmap_2, pheatmap])


def named(rows, columns, name="gene "):
    return pd.DataFrame(table("gaussian", rows, columns)).add_prefix(name).add_prefix(name, axis=0)


def annotated(x, levels, **arguments):
    def frame(index):
        kinds = [f"kind {at % levels}" for at in range(len(index))]
        return pd.DataFrame({"a long name for a track": kinds, "age": range(len(index))}, index)

    return pheatmap(x, annotation_row=frame(x.index), annotation_col=frame(x.columns), **arguments)


TITLE = "A long title. " * 4
X, LONG = named(12, 7), named(25, 9, "A long name, as pathways have them: ")


@pytest.mark.parametrize(
    "draw",
    [
        partial(annotated, named(5, 2), 2, display_numbers=True, main=TITLE * 3),
        partial(annotated, named(90, 70), 90, cutree_rows=40, cutree_cols=3),
        partial(annotated, named(20_000, 4), 3, cluster_rows=chain(20_000), scale="row"),
        partial(annotated, LONG, 25, figsize=(5, 4), main="Two\nlines"),
        partial(annotated, X, 3, cellwidth=9, cellheight=9, display_numbers=True),
        partial(annotated, X, 3, cellwidth=80, cellheight=80, width=5, fontsize=16),
        partial(annotated, LONG, 3, angle_col="0"),
        partial(heatmap_2, LONG, main="Title", xlab="across", ylab="up", density_info="density"),
        partial(
            heatmap_2, X * 1e5, False, False, dendrogram="none", cellnote=X.round(), keysize=0.5
        ),
        partial(heatmap_2, X / 1e5, dendrogram="row", srtRow=90, srtCol=0, figsize=(4, 4)),
        partial(heatmap_2, X[:3], key_title=TITLE, key_xlab=TITLE, key_ylab=TITLE[:30]),
        partial(heatmap, X[:3], xlab=TITLE, ylab=TITLE, labCol=False),
        partial(pheatmap, named(400, 3, "Two\nlines ") / 1e7, fontsize=18),
        partial(heatmap, LONG * 1e9, scale="none", figsize=(3, 8)),
    ],
)
def test_nothing_is_clipped_or_overlaps(draw):
    assert_tidy(draw().figure)


@pytest.mark.parametrize("angle", [45, 315])
def test_slanted_labels_stay_inside(angle):
    shown = pheatmap(LONG, angle_col=angle, show_rownames=False, legend=False, figsize=(5, 6))
    shown.figure.canvas.draw()
    for label in shown.ax.get_xticklabels():
        assert shown.figure.bbox.count_contains(label.get_window_extent().corners()) == 4


def test_a_few_labels_among_many_rows_are_all_shown():
    shown = pheatmap(named(900, 3), cluster_rows=False, labels_row=[*"abcdef", *[""] * 893, "z"])
    assert texts_of(shown.ax.yaxis) == list("abcdefz")
    assert [line[0, 1] for line in shown.ax.collections[-1].get_segments()] == [
        1,
        2,
        3,
        4,
        5,
        6,
        900,
    ]
    assert_tidy(shown.figure)


def test_a_given_font_size_makes_room_for_every_label():
    assert len(pheatmap(named(250, 3)).ax.get_yticks()) < 250
    labels = pheatmap(named(250, 3), fontsize_row=5).ax.get_yticklabels()
    assert [label.get_fontsize() for label in labels] == [5] * 250


@pytest.mark.parametrize("dpi", [72, 100, 300])
def test_cells_have_the_size_that_is_asked_for(dpi):
    shown = annotated(LONG, 4, cellwidth=15, cellheight=12, cutree_rows=3, main="Title")
    shown.figure.set_dpi(dpi)
    assert points_of(shown.ax) == pytest.approx([9 * 15, 25 * 12 + 2 * 4])


@each_heatmap
@pytest.mark.parametrize("figsize", [None, (9, 5)])
def test_a_symmetric_matrix_is_square(draw, figsize):
    shown = draw(X.corr(), figsize=figsize)
    width, height = points_of(shown.ax)
    assert width == pytest.approx(height)
    assert figsize is None or tuple(shown.figure.get_size_inches()) == figsize


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_heat_maps_stay_in_their_parts_of_a_figure(layout):
    figure, hosts = plt.subplots(2, 2, figsize=(10, 8), layout=layout)
    hosts[1, 1].plot([1, 2])
    draws = heatmap, heatmap_2, partial(annotated, levels=3)
    with warnings.catch_warnings(action="error"):
        drawn = [
            draw(X, main="Title", ax=host) for draw, host in zip(draws, hosts.flat, strict=False)
        ]
        assert_tidy(figure)
    for shown, host in zip(drawn, hosts.flat, strict=False):
        assert shown.figure is figure
        assert host.bbox.count_contains(shown.ax.get_tightbbox().corners()) == 4
    assert plt.get_fignums() == [figure.number]


def test_a_subfigure_without_pyplot():
    figure = Figure((9, 4), layout="constrained")
    host = figure.subfigures(1, 2)[1].subplots()
    shown = annotated(X, 3, ax=host)
    figure.savefig(io.BytesIO())
    assert shown.figure is figure
    assert host.bbox.count_contains(shown.ax.get_tightbbox().corners()) == 4
    assert not plt.get_fignums()


def test_room_is_made_for_what_the_user_changes():
    shown = heatmap(X)
    assert plt.gca() is shown.ax
    shown.ax.set(title="Later", xlabel="A label", ylabel="Another")
    shown.ax.tick_params(labelsize=15)
    shown.figure.suptitle("Above all")
    shown.figure.set_size_inches(7, 8)
    assert_tidy(pickle.loads(pickle.dumps(shown)).figure)


def test_a_tight_box_keeps_the_whole_picture():
    figure = annotated(X, 3, main="Title").figure
    inked = []
    for box in None, "tight":
        figure.savefig(png := io.BytesIO(), bbox_inches=box)
        rows, columns = np.nonzero(np.asarray(Image.open(png).convert("L")) < 200)
        inked.append((np.ptp(rows), np.ptp(columns)))
    assert inked[0] == pytest.approx(inked[1], abs=2)


def test_text_stays_text_and_is_never_math(tmp_path):
    text = r"$\nonsense_$"
    x = pd.DataFrame([[1, 2], [4, 3]], [text, "b"], [text, "c"])
    notes = pd.DataFrame({text: [text, text]}, x.index)
    arguments = {"legend_breaks": [2], "legend_labels": [text], "display_numbers": [[text, ""]] * 2}
    for name in "map.svg", "map.pdf":
        pheatmap(x, main=text, annotation_row=notes, filename=tmp_path / name, **arguments)
    assert (tmp_path / "map.svg").read_text("utf-8").count(f"{text}</text>") == 9
    assert b"/FontFile2" in (tmp_path / "map.pdf").read_bytes()
    titles = dict.fromkeys(["key_title", "key_xlab", "key_ylab"], text)
    heatmap_2(x, cellnote=[[text, ""]] * 2, **titles).figure.savefig(
        svg := io.StringIO(), format="svg"
    )
    assert svg.getvalue().count(f"{text}</text>") == 7


def test_a_file_has_rs_resolution_and_no_window(tmp_path):
    pheatmap(X, filename=str(tmp_path / "map.PNG"), width=3, height=2)
    with Image.open(tmp_path / "map.PNG") as picture:
        assert picture.size == (900, 600)
    pheatmap(X, silent=True)
    assert not plt.get_fignums()


def test_a_failed_file_leaves_the_old_one(tmp_path, monkeypatch):
    def fail(figure, file, **options):
        file.write(b"half")
        raise OSError("the disk is full")

    (path := tmp_path / "map.png").write_bytes(b"old")
    monkeypatch.setattr(Figure, "savefig", fail)
    with pytest.raises(OSError, match="disk is full"):
        pheatmap(X, filename=path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("draw", "backend", "is_png", "stays_open"),
    [
        (pheatmap, "module://matplotlib_inline.backend_inline", True, False),
        (heatmap, "agg", True, True),
        (heatmap_2, "widget", False, True),
    ],
)
def test_a_notebook_shows_the_picture_once(draw, backend, is_png, stays_open, monkeypatch):
    """Both backends of notebooks show whatever is open when a cell ends."""
    shown = draw(X)
    monkeypatch.setattr(plt, "get_backend", lambda: backend)
    assert (shown._repr_png_() or b"").startswith(b"\x89PNG") == is_png
    assert bool(plt.get_fignums()) == stays_open


@each_heatmap
def test_help_shows_a_readable_signature(draw):
    text = pydoc.render_doc(draw, renderer=pydoc.plaintext)
    assert max(map(len, text.splitlines())) <= 100
    assert not any(noise in text for noise in ("0x", "Ellipsis", "Callable"))
    if draw is not pheatmap:
        assert "distfun=dist," in text
        assert inspect.signature(draw).parameters["distfun"].default is dist


@each_heatmap
def test_a_large_tree_keeps_few_distances(draw, monkeypatch):
    """On a small scale: these distances take 16 MB, and would all be kept."""
    x = table("gaussian", 2000, 60)
    expected = draw(x)
    monkeypatch.setattr(memory, "_THRIFTY_BYTES", 2**20)
    tracemalloc.start()
    try:
        shown = draw(x)
        assert tracemalloc.get_traced_memory()[1] < 14e6
    finally:
        tracemalloc.stop()
    assert_identical(shown, expected)
