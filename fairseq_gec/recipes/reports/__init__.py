"""What a run scores, reports and publishes."""
