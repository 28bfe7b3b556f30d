"""pyhclust beside its peers and R. See docs/performance.md."""
