"""Distances: the metrics and the `Dist` that holds them."""
