"""Principal components and coordinates. They pass through LAPACK, so they are not exact."""
