"""Word files: their prose, and corrections as tracked changes."""
