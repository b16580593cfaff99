# laptop, with Aspell asked about few words.
defaults:
  - laptop
  - _self_

spell:
  aspell_words: 4000
