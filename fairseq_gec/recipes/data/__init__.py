"""The stages that make a run's data."""
