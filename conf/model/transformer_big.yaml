# The keys of a model file are options of fairseq-train.
arch: gec_transformer_big
encoder_layers: 6
decoder_layers: 6
encoder_embed_dim: 1024
decoder_embed_dim: 1024
encoder_ffn_embed_dim: 4096
decoder_ffn_embed_dim: 4096
encoder_attention_heads: 16
decoder_attention_heads: 16
dropout: 0.3
