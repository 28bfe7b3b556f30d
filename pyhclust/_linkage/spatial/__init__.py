"""The route for single and complete linkage of many rows with few columns: a spatial index."""

MOST_COLUMNS = 8
