"""The command line: arguments and printing only.

A command is a module with a docstring, `add_arguments(parser)` and `run(arguments) -> status`.
It imports NumPy and the like only inside `run`, so that `--help` answers at once.
"""
