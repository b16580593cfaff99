"""From prose to its edits: propose, guard, rank and select."""
