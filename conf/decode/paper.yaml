defaults:
  - draft
  - _self_

beam: 5
threshold: 0.0
known_words_only: false
dictionary_repairs: false
max_edit_words: null
