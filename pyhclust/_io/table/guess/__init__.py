"""Everything that the reader infers from the first rows of a table.

A layout is taken only when one reading fits. When two do, the error names the option for each.
"""
