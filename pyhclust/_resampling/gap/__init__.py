"""The gap statistic of Tibshirani, Walther and Hastie (2001), as R's cluster computes it."""
