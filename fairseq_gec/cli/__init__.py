"""The `fairseq-gec` command: arguments and output only."""
