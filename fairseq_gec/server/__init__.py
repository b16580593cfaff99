"""`fairseq-gec serve`: a page, our JSON API and LanguageTool's. It keeps no text."""
