arch: gec_edits_small
