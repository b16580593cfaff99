"""Scores of corrections against gold edits. Nothing here imports fairseq."""
