name: stanza
model: null  # a tokeniser file; null: Stanza downloads its own
