"""R's arithmetic where it is not plain IEEE double."""
