"""Check results against R, and explain how they differ."""
