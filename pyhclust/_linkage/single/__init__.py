"""The route for single linkage: a minimum spanning tree."""
