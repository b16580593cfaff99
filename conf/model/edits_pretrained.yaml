arch: gec_edits_pretrained
pretrained_encoder: FacebookAI/xlm-roberta-base  # or a folder
pretrained_layers: 9  # errors show best here: the last three serve the guessing of masked words
unadapted_layers: 3
adapter_rank: 16      # 0 tunes the layers above those whole, and stores them
encoder_layers: 2     # ours. All six of a trained model would leave the adapters little to learn
predict_forms: true
