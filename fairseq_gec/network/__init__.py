"""The network of the edits form, and the passes that drafting needs, in torch."""
