"""Tokens, sentences, edits and text files. Nothing here imports torch."""
