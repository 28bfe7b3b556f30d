"""How far to trust clusters: `pvclust`, `clusGap`, and the driver that runs their replicates."""
