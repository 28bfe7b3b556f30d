"""Tables as people save them.

`file` tells the formats apart. `lines`, `comments` and `rows` (or `workbook`) turn a file into
rows, and `cells` reads their numbers. From the first rows, `guess` decides how to read the rest,
and `assemble` does so.
"""
