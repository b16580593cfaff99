"""Runs the stages of a recipe, resumes them, and records what it ran."""
