"""Each source proposes edits to sentences."""
