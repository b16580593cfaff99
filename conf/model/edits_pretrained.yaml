arch: gec_edits_pretrained
pretrained_encoder: FacebookAI/xlm-roberta-base  # or a folder
pretrained_layers: 9  # errors show best here: the last three serve the guessing of masked words
unadapted_layers: 3
adapter_rank: 16      # 0 trains the whole encoder, and stores it
predict_forms: true
