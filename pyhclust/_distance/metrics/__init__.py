"""The metrics, in a file for each R function or package that defines some."""
