"""Whether two values differ, and where."""
