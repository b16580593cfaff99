# Transformer-big's depth at a quarter of its width. `benchmark speed` widens it to full size.
arch: gec_transformer_big
encoder_embed_dim: 256
decoder_embed_dim: 256
encoder_ffn_embed_dim: 1024
decoder_ffn_embed_dim: 1024
encoder_attention_heads: 4
decoder_attention_heads: 4
encoder_learned_pos: true
decoder_learned_pos: true
# With these it learns to copy within a few hundred updates.
encoder_normalize_before: true
decoder_normalize_before: true
layernorm_embedding: true
no_scale_embedding: true
share_all_embeddings: true
dropout: 0.0
attention_dropout: 0.0
