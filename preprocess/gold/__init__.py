"""Gold data: pairs that people have corrected."""
