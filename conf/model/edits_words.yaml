arch: gec_edits_words
