"""Distances between rows whose columns are of several kinds."""
