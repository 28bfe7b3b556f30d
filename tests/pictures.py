"""Read back what a picture holds, ours or R's."""

from itertools import combinations

import numpy as np
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, BboxTransformTo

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
    return [(text.get_text(), text.get_window_extent()) for text in _drawn_texts(figure)]


def _drawn_texts(figure):
    figure.draw_without_rendering()
    drawn = []
    for text in dict.fromkeys(figure.findobj(Text)):

        def note(renderer, text=text):
            if text.get_visible() and text.get_text():
                drawn.append(text)

        text.draw = note
    figure.set_layout_engine("none")  # An engine would draw everything twice.
    figure.canvas.draw()
    return drawn


def _outline(text):
    """A little inside its box, which is turned if the text slants."""
    angle, turn = text.get_rotation(), Affine2D()
    if angle % 90:
        turn.rotate_deg_around(*text.get_transform().transform(text.get_position()), angle)
        text.set_rotation(0)
    box = text.get_window_extent().padded(-0.3)
    text.set_rotation(angle)
    return turn.transform_path(BboxTransformTo(box).transform_path(Path.unit_rectangle()))


def assert_tidy(figure):
    """No text leaves the figure or overlaps another."""
    shown = [(text.get_text(), _outline(text)) for text in _drawn_texts(figure)]
    assert shown
    for text, outline in shown:
        assert figure.bbox.padded(0.3).count_contains(outline.vertices) == 5, f"{text!r} is clipped"
    for (text, outline), (other, other_outline) in combinations(shown, 2):
        assert not outline.intersects_path(other_outline), f"{text!r} overlaps {other!r}"
