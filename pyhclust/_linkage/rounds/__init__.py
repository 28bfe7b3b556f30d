"""The route on which many clusters grow at once, from their near pairs alone."""
