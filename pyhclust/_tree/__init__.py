"""Trees: building, cutting and measuring them."""
