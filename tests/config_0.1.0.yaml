output: runs/demo
seeds:
- 1
- 2
- 3
gpus: null
tokens_per_device: 8000
cores: null
dry_run: false
language:
  code: uk
  alphabet: абвгґдеєжзиіїйклмнопрстуфхцчшщьюя
  vowels: аеєиіїоуюя
  aspell: uk
  morphology: uk
  grammemes:
  - NOUN
  - ADJF
  - VERB
  - ADVB
  - NPRO
  - NUMR
  - GRND
  - PREP
  - PRCL
  - CONJ
  - INTJ
  - PRED
  - nomn
  - gent
  - datv
  - accs
  - ablt
  - loct
  - voct
  - sing
  - plur
  - masc
  - femn
  - neut
  - anim
  - inan
  - perf
  - impf
  - past
  - pres
  - futr
  - infn
  - impr
  - 1per
  - 2per
  - 3per
  - pssv
  - actv
  - Refl
  - Impe
  - compb
  - subord
  - coord
  - pers
  - Name
  - Surn
  - Patr
  - Init
  - Abbr
  - Fixd
  - Pltm
  - Sgtm
  - Dist
  - Slng
  - Infr
  - Arch
  - alt
  abbreviations:
  - акад
  - ал
  - англ
  - бл
  - буд
  - вул
  - ген
  - гр
  - див
  - доц
  - ім
  - кв
  - лат
  - м
  - напр
  - нім
  - о
  - обл
  - оз
  - п
  - пл
  - пров
  - просп
  - проф
  - рис
  - рос
  - с
  - св
  - смт
  - ст
  - т
  - табл
  - тов
  - укр
  - фр
  more_words:
  - вже
  - небудь
  - нема
  - немає
  - повинно
  - теж
  - ще
  negation: не
  euphony:
  - у в уві
  - і й
  - з із зі зо
  - о об
  - б би
  - ж же
  lookalikes:
    a: а
    c: с
    e: е
    i: і
    ï: ї
    o: о
    p: р
    x: х
    'y': у
    A: А
    B: В
    C: С
    E: Е
    H: Н
    I: І
    Ï: Ї
    K: К
    M: М
    O: О
    P: Р
    T: Т
    X: Х
tokenizer:
  name: lossless
  model: null
text:
  path: null
  weights: {}
  sentences: null
  min_tokens: 3
  max_tokens: 70
gold:
  ua_gec: gec-only
  path: null
  source: null
  target: null
  tokenized: false
  sentences: null
  held_out: 0.04
noise:
  mined:
    _target_: fairseq_gec.preprocess.noise.mined.MinedNoise
    boost: 2.0
    max_tokens: 2
    max_rate: 0.5
    smoothing: 5
  morphology:
    _target_: fairseq_gec.preprocess.noise.morphology.MorphologyNoise
    rate: 0.025
    falloff: 0.2
  spell:
    _target_: fairseq_gec.preprocess.noise.spell.SpellNoise
    tokens:
      mean: 0.0
      deviation: 0.025
      operations:
        replace: 0.65
        insert: 0.1
        delete: 0.1
        swap: 0.1
        recase: 0.05
    characters:
      mean: 0.0
      deviation: 0.005
      operations:
        replace: 0.25
        insert: 0.25
        delete: 0.25
        swap: 0.25
    aspell_mode: ultra
    aspell_words: 4000
    suggestions: 10
subwords:
  size: 2000
  sentences: 300000
model:
  arch: gec_edits_tiny
pretrain:
  corpus:
    shards: 2
    text: 0.85
    noised_gold: 1.0
    gold: 0.2
    max_pieces: 250
    seed: 1
  updates: 300
  tokens_per_update: 2000
  checkpoint_every: 500
  keep: last
  options:
    criterion: edit_weighted_cross_entropy
    edit_weight: 1.0
    label_smoothing: 0.0
    source_word_dropout: 0.0
    optimizer: muon
    weight_decay: 0.05
    clip_norm: 1.0
    lr: 0.005
    lr_scheduler: polynomial_decay
    warmup_updates: 50
    total_num_update: 300
    end_learning_rate: 0.002
finetune:
  corpus:
    shards: 1
    text: 0.06
    noised_gold: 0.1
    gold: 1.0
    max_pieces: 250
    seed: 2
  updates: 200
  tokens_per_update: 2000
  checkpoint_every: 150
  keep: best
  options:
    criterion: edit_weighted_cross_entropy
    edit_weight: 1.0
    label_smoothing: 0.0
    source_word_dropout: 0.0
    optimizer: muon
    weight_decay: 0.05
    clip_norm: 1.0
    lr: 0.002
    lr_scheduler: polynomial_decay
    warmup_updates: 20
    total_num_update: 200
    end_learning_rate: 0.0
decode:
  beam: 1
  threshold: 0.0
  known_words_only: true
  dictionary_repairs: true
  max_edit_words: 4
  batch_pieces: 2000
  precision: auto
  device: auto
evaluation:
  m2: null
  unlp_valid: false
  tune_threshold: true
