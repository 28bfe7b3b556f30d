"""The route for chains: a whole row of distances for each cluster."""
