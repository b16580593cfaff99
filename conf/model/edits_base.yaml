arch: gec_edits_base
