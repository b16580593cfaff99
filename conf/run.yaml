# What all recipes share. A file of recipe/ overrides it, and the command line overrides both.
defaults:
  - language_keys: every_key  # from the dataclass, so that a language may leave some out
  - language: uk
  - tokenizer: lossless
  - gold: default
  - noise: laptop
  - model: edits_words
  - pretrain: laptop
  - finetune: laptop
  - decode: draft
  - _self_
  - recipe: ???

output: ???
seeds: [1, 2, 3]
start: null              # a trained model to go on from; it replaces model, subwords and language
partner: null            # a trained model whose subwords are used, and which averages with the result
adaptation: false        # with start: replay general data, keep its settings, and compare with it
train: true              # false: build the confusion sets and the corpora, and stop
dry_run: false           # print the fairseq commands, and do nothing

gpus: null               # null: all that are visible; 0: the CPU
tokens_per_device: 8000  # at most, in one batch; larger updates are summed from several
cores: null              # null: all

language:
  feature_set: 2         # not in the language's file: `--language uk` must fit older checkpoints

text:                    # clean monolingual text
  path: ???              # a .txt, .gz or .xz file, a folder of them, or cc100:uk; null: none
  more: []               # further files, such as the project's own written:uk/life.txt
  weights: {}            # start of a file's name: how often its sentences count
  exclude: []            # text, TSV or M2 files whose sentences are removed, as the scored ones are
  sentences: null        # stop after this many
  min_tokens: 3
  max_tokens: 70

spelling_words: 0        # above 0: learn suggestions for unknown words, with so many words' counts

subwords:
  size: 4000
  sentences: 300000      # sentences to learn them from

evaluation:
  m2: null               # a further gold file to score on, or unlp:gec-only/valid
  unlp_valid: false      # without m2: score on the valid documents of the ua-gec package
  # +reranker@evaluation.oracle=comet also scores hypotheses re-ranked with the references
  metric: errant         # or m2, for MaxMatch
  tune_threshold: true   # choose decode.threshold on the held-out slice

assessment:
  labels: null           # learners' labelled answers, on which the rule of `assess` is fitted
  trained_share: 0.0     # of their sentences without an alternative: trained on, and not fitted on
