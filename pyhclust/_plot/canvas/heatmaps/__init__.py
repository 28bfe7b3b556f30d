"""The one drawing of all heat maps."""
