"""What a word may be confused with: by Aspell, by round trips, and by the gold."""
