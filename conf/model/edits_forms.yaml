arch: gec_edits_words
encoder_layers: 8
lemma_buckets: 12288
predict_forms: true
