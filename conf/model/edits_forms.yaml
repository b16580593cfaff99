arch: gec_edits_words
encoder_layers: 8
lemma_buckets: 10240
predict_forms: true
