"""The file that a command is given, as a table of numbers or as distances.

`read_csv` hands back what a file holds. A command must also decide what to cluster: which column
holds the labels (`labels.py`), whether a square table is distances (`squares.py`), and which
columns or rows may not be meant as data (`misfits.py`).
"""
