# What all recipes share. A file of recipe/ overrides it, and the command line overrides both.
defaults:
  - language: uk
  - tokenizer: lossless
  - noise: laptop
  - model: edits_small
  - pretrain: laptop
  - finetune: laptop
  - decode: draft
  - _self_
  - recipe: ???

output: ???
seeds: [1, 2, 3]
dry_run: false           # print the fairseq commands, and do nothing

gpus: null               # null: all that are visible; 0: the CPU
tokens_per_device: 8000  # at most, in one batch; larger updates are summed from several
cores: null              # null: all

text:                    # clean monolingual text
  path: ???              # a .txt, .gz or .xz file, or a folder of them; null: none
  weights: {}            # start of a file's name: how often its sentences count
  sentences: null        # stop after this many
  min_tokens: 3
  max_tokens: 70

gold:
  ua_gec: gec-only       # or gec-fluency; used unless you give files
  path: null             # an M2 file, or a TSV file of source and target
  source: null           # or two parallel files
  target: null
  tokenized: false       # whether TSV or parallel files are tokenised already
  sentences: null        # use only the first so many
  held_out: 0.04         # share of the documents; with 0, checkpoints are selected on train

subwords:
  size: 4000
  sentences: 300000      # lines of the text to learn them from

evaluation:
  m2: null               # a further gold file to score on
  unlp_valid: false      # without m2: score on the valid documents of the ua-gec package
  tune_threshold: true   # choose decode.threshold on the held-out slice
