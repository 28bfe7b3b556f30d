"""Run an R script and its Python port, and compare their variables."""
