"""Real R for the tests and fixtures. It starts from any Python with pip: see `__main__`."""
