"""The rules of R's three heat maps. Each describes a `Picture`, and one drawing shows it."""
