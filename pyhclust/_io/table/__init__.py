"""Tables as people save them.

`lines` and `rows` (or `workbook`) turn a file into rows, and `cells` reads their numbers. From the
first rows, `head`, `header` and `roles` decide how to read the rest, and `assemble` does so.
"""
