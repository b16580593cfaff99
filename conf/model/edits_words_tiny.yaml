arch: gec_edits_tiny
word_layers: true
no_source_attention: true
