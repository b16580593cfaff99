# Other people's results, in percent, by gold set. `gold` is the hash in our scorer's signature.
unlp-valid-gec-fluency:
  gold: "30f2a026"
  source: Palma Gomez et al. 2023
  systems:
    mT5 base: {precision: 63.64, recall: 33.29, f05: 53.83, parameters: 580000000}
    mT5 large: {precision: 65.26, recall: 39.74, f05: 57.83, parameters: 1300000000}
    mT5 base + 2M synthetic: {precision: 72.05, recall: 39.69, f05: 61.94, parameters: 580000000}
    mT5 large + 2M synthetic: {precision: 73.95, recall: 41.84, f05: 64.11, parameters: 1300000000}
    mT5 large + 10M synthetic: {precision: 72.08, recall: 47.87, f05: 65.45, parameters: 1300000000}
    spell, 15M, single: {precision: 62.0, recall: 46.8, f05: 58.2, parameters: 275000000}
    spell, 15M, ensemble: {precision: 65.6, recall: 47.4, f05: 60.9, parameters: 825000000}
    spell + BT, 15M, single: {precision: 65.1, recall: 48.5, f05: 60.9, parameters: 275000000}
    spell + BT, 15M, ensemble: {precision: 68.3, recall: 49.0, f05: 63.3, parameters: 825000000}
    spell + BT, 35M, single: {precision: 63.8, recall: 50.0, f05: 60.4, parameters: 275000000}
    spell + BT, 35M, ensemble: {precision: 67.8, recall: 50.5, f05: 63.4, parameters: 825000000}
unlp-test:
  source: Palma Gomez et al. 2023
  systems:
    mT5 large, GEC+Fluency: {precision: 73.21, recall: 53.22, f05: 68.09, parameters: 1300000000}
    seq2seq, GEC+Fluency: {precision: 69.91, recall: 53.78, f05: 65.96, parameters: 825000000}
    mT5 large, GEC-only: {precision: 76.81, recall: 61.39, f05: 73.14, parameters: 1300000000}
    seq2seq, GEC-only: {precision: 72.32, recall: 63.13, f05: 70.27, parameters: 825000000}
rulec-test:
  source: Katinskaia and Yangarber 2023
  systems:
    RULEC: {f05: 38.10}
    RULEC + Lang-8: {f05: 38.90}
    RULEC + cLang-8: {f05: 39.50}
    RULEC + cLang-8 + ReLCo: {f05: 43.74}
    + synthetic pretraining: {f05: 49.62}
    + tuned hyper-parameters: {f05: 50.83}
    + data preprocessing: {f05: 51.82}
    + output post-processing: {precision: 66.6, recall: 29.1, f05: 52.94}
    + re-annotated test set: {f05: 55.35}
    + COMET re-ranking (oracle): {f05: 68.19}
