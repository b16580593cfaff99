arch: gec_edits_tiny
