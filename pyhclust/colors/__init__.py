"""R's palettes, as lists of "#RRGGBB".

>>> from pyhclust import colors
>>> colors.colorRampPalette(["navy", "white", "firebrick3"])(5)
['#000080', '#7F7FBF', '#FFFFFF', '#E69292', '#CD2626']
"""

from pyhclust.colors._palettes import (
    bluered,
    brewer_pal,
    colorpanel,
    colorRampPalette,
    greenred,
    heat_colors,
    rainbow,
    redblue,
    redgreen,
)

__all__ = [
    "bluered",
    "brewer_pal",
    "colorRampPalette",
    "colorpanel",
    "greenred",
    "heat_colors",
    "rainbow",
    "redblue",
    "redgreen",
]
