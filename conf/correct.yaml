defaults:
  - decode: draft
  - tokenizer: lossless
  - _self_

pretrained:         # for Hugging Face models; null: as the model's folder says, or else:
  language: null    # that of the other models, or none; a code or a YAML file
  prefix: null      # none; put before each sentence, as "grammar: "
  max_length: null  # 128 tokens, past which a sentence is corrected in parts
