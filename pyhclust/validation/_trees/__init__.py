"""How two trees differ."""
