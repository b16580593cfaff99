"""Which words exist, and what was meant by one that does not."""
