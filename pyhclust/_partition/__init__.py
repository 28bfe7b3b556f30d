"""Clusters without a tree, and how well they fit."""
