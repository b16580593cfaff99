"""Pretrained seq2seq models, such as mT5 and ruT5, through transformers."""
