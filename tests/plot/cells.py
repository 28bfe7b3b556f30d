"""Read back the cells of a heat map."""

import numpy as np


def as_hex(rgba):
    """R's code for each pixel of bytes, or `None` where it is clear."""
    codes = [
        "#" + bytes(pixel[:3]).hex().upper() if pixel[3] else None
        for pixel in np.reshape(rgba, (-1, 4))
    ]
    return np.array(codes, object).reshape(np.shape(rgba)[:-1])


def cell_colours(ax):
    """Along the two axes, with a line of `None` for each gap."""
    (image,) = ax.images
    return as_hex(np.asarray(image.get_array()))


def seen_at(ax, xs, ys):
    """The colour of the rendered pixel at each y and x of the data."""
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1]
    x, y = ax.transData.transform(np.reshape(np.meshgrid(xs, ys), (2, -1)).T).astype(int).T
    return as_hex(pixels[y, x].reshape(len(ys), len(xs), 4))


def texts_of(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def points_of(ax):
    """The width and height of an Axes once it has been drawn."""
    ax.figure.draw_without_rendering()
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi
