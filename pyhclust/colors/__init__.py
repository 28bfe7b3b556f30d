"""R's palettes, as lists of "#RRGGBB".

>>> from pyhclust import colors
>>> colors.colorRampPalette(["navy", "white", "firebrick3"])(5)
['#000080', '#7F7FBF', '#FFFFFF', '#E69292', '#CD2626']
"""

from pyhclust.colors._palettes import (
    bluered,
    brewer_pal,
    cm_colors,
    colorpanel,
    colorRampPalette,
    gray_colors,
    greenred,
    heat_colors,
    rainbow,
    redblue,
    redgreen,
    terrain_colors,
    topo_colors,
)

__all__ = [
    "bluered",
    "brewer_pal",
    "cm_colors",
    "colorRampPalette",
    "colorpanel",
    "gray_colors",
    "greenred",
    "heat_colors",
    "rainbow",
    "redblue",
    "redgreen",
    "terrain_colors",
    "topo_colors",
]
