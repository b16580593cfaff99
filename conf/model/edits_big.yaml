arch: gec_edits_big
