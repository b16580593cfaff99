defaults:
  - decode: draft
  - tokenizer: lossless
  - _self_
