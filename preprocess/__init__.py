"""Corpus building: gold data, clean text, confusion sets, noise, subwords and shards."""
