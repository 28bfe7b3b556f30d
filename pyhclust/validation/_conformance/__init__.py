"""The conformance suite: R's recorded answers on each platform, and scoring against them."""
