"""Read back what a picture holds, ours or R's."""

from itertools import combinations

import numpy as np
from matplotlib.text import Text

from pyhclust import Hclust

_RECORDED = """
pdf(NULL); dev.control("enable")
result <- tryCatch({ value <- %s; shown <- recordPlot()[[1]]; value }, finally = dev.off())
calls <- lapply(shown, function(entry) as.list(entry[[2]]))
named <- function(name) Filter(function(call) identical(call[[1]]$name, name), calls)
%s
"""


def recorded(r, drawing, question, **values):
    """Ask R about a drawing: `result` is its value, and `named(routine)` its graphics calls."""
    return r(_RECORDED % (drawing, question), **values)


def chain(n):
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0] = -1, -2
    return Hclust(merge, np.arange(1, n), [*range(n, 2, -1), 1, 2])


def shown_texts(figure):
    """Every text that drawing the figure draws, with its box in pixels."""
    figure.draw_without_rendering()
    shown = []
    for text in dict.fromkeys(figure.findobj(Text)):

        def note(renderer, text=text):
            if text.get_visible() and text.get_text():
                shown.append((text.get_text(), text.get_window_extent(renderer)))

        text.draw = note
    figure.set_layout_engine("none")  # An engine would draw everything twice.
    figure.canvas.draw()
    return shown


def assert_tidy(figure):
    """No text leaves the figure or overlaps another."""
    shown = shown_texts(figure)
    assert shown
    for text, box in shown:
        assert figure.bbox.padded(0.5).count_contains(box.corners()) == 4, f"{text!r} is clipped"
    for (text, box), (other, other_box) in combinations(shown, 2):
        assert not box.padded(-0.5).overlaps(other_box), f"{text!r} overlaps {other!r}"
