"""The C type in which R sums, on each platform that R runs on."""
