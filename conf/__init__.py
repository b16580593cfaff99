"""Hydra's config groups and the recipes."""
