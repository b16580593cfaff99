arch: gec_edits_pretrained
pretrained_encoder: FacebookAI/xlm-roberta-base  # or a folder
adapter_rank: 16  # 0 trains the whole encoder, and stores it
predict_forms: true
