arch: gec_transformer_small
