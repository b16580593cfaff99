arch: gec_edits_tiny
encoder_unit: word
