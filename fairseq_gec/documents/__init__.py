"""A syntax finds the runs of prose in a document. Nothing after it knows about markup."""
