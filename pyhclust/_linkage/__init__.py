"""The merge engine: arrays in, arrays out."""
