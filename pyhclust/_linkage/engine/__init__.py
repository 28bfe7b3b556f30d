"""What the routes for large tables share."""
