"""R's statistics around a clustering."""
