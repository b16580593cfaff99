"""Quality and speed, measured side by side with other systems."""
