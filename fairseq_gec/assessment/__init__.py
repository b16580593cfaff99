"""Verdicts on language learners' answers."""
