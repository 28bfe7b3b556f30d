"""The command line, and the logic that only commands need.

A command is a module with a docstring, `add_arguments(parser)` and `run(arguments) -> status`.
It imports NumPy and the like only inside `run`, so that `--help` answers at once.
"""
