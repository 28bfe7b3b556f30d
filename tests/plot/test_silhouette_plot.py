import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pyhclust import cutree, dist, hclust, pam, plot, silhouette
from tests.cases import table
from tests.exact import assert_same_bits
from tests.pictures import assert_tidy, recorded, shown_texts


def widths_of(n, k, label="s"):
    d = dist(pd.DataFrame(table("one_decimal", n, 2), [f"{label}{at}" for at in range(n)]))
    clusters = cutree(hclust(d), k)
    return silhouette(clusters, d), clusters, d


@pytest.mark.parametrize("col", [[2, 3, 4], list(range(1, 31))], ids=["clusters", "observations"])
def test_bars_are_rs(r, col):
    ours, clusters, d = widths_of(30, 3)
    drawing = "plot(cluster::silhouette(clusters, d), col = col)"
    question = """bars <- named("C_rect")[[1]]
        list(rev(bars[[4]]), rev(rgb(t(col2rgb(bars$col)), maxColorValue = 255)))"""
    widths, colours = recorded(r, drawing, question, clusters=clusters, d=d, col=col)
    ax = plot(ours, col=col)
    assert_same_bits([path.vertices[1, 0] for path in ax.collections[0].get_paths()], widths)
    assert [to_hex(each).upper() for each in ax.collections[0].get_facecolor()] == list(colours)
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert_same_bits(ours["sil_width"][labels], widths)


def test_a_series_of_colours_goes_by_cluster():
    ax = plot(widths_of(9, 2)[0], col=pd.Series({2: "red", 1: "blue"}))
    assert [to_hex(ax.collections[0].get_facecolor()[at]) for at in (0, -1)] == [
        "#0000ff",
        "#ff0000",
    ]


def test_the_summary_is_rs(r):
    fit = pam(table("gaussian", 50, 2), 3)
    code = """with(summary(cluster::silhouette(fit)), c(
        sprintf("%d:  %d | %.2f", 1:3, clus.sizes, clus.avg.widths),
        sprintf("Average silhouette width: %.2f", avg.width)))"""
    texts = {text for text, _ in shown_texts(plot(fit).figure)}
    assert texts >= {*r(code, fit=fit), "n = 50 in 3 clusters"}


@pytest.mark.parametrize("own_size", [None, (5, 4)])
@pytest.mark.parametrize(("n", "k"), [(5, 2), (39, 20), (20_000, 40)])
def test_nothing_is_clipped_or_overlaps(n, k, own_size):
    rng = np.random.default_rng(0)
    columns = {"cluster": np.minimum(np.arange(n), k - 1), "sil_width": rng.uniform(-1, 1, n)}
    frame = pd.DataFrame(columns, [f"$A label that goes on and on^ {at}" for at in range(n)])
    ax = own_size and plt.subplots(figsize=own_size)[1]
    assert_tidy(plot(frame, ax=ax).figure)


def test_bad_arguments():
    ours = widths_of(10, 3)[0]
    with pytest.raises(TypeError, match=r"pass hclust\(dist\(x\)\)"):
        plot(pd.DataFrame({"a": [1, 2]}))
    with pytest.raises(ValueError, match="2 colours, for 3 clusters of 10"):
        plot(ours, col=[1, 2])
    with pytest.raises(ValueError, match="from -1 to 1"):
        plot(ours.assign(sil_width=np.nan))


def test_a_series_of_colours_goes_by_label():
    ours = widths_of(10, 3)[0]
    ax = plot(ours, col=pd.Series("red", ["s4"]).reindex(ours.index[::-1], fill_value="blue"))
    red = [to_hex(each) for each in ax.collections[0].get_facecolor()].index("#ff0000")
    assert ax.get_yticklabels()[red].get_text() == "s4"
