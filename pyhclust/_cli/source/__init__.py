"""The file that a command is given, as a table of numbers or as distances.

`read_csv` hands back what a file holds. A command must also decide what to cluster: which column
holds the `labels`, whether one of the `squares` is distances, and what `misfits` to stop at.
"""
