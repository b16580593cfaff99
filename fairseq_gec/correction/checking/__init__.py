"""Findings: what is wrong, where and why, for a writer to decide."""
