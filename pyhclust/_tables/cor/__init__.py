"""R's `cor`."""
