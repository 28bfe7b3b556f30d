"""Tables before they are clustered: scaling, correlations, counts and random numbers."""
