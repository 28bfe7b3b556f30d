"""R's default random numbers."""
