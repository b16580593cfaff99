"""Drafted search over arrays, for any back end. Nothing here imports torch."""
