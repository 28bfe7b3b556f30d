"""R's k-means."""
