defaults: [{inputs: ru}, _self_]

title: "Katinskaia and Yangarber (2023), Table 5: each step to their system"
output: runs/ru_tables
recipe: ru_paper
published: rulec-test
system: mean
inputs:
  news_crawl: ???
  reannotated_test: ???
  reranker: comet
overrides:
  - baseline.model=${inputs.rut5}
  - text.path=${inputs.news_crawl}
  - gold.path=${inputs.rulec_train}
  - gold.more=['${inputs.clang8}','${inputs.relco}']
  - evaluation.m2=${inputs.rulec_test}
rows:
  RULEC + cLang-8 + ReLCo:
    overrides:
      - pretrain.updates=0
      - text.path=null
      - &untuned finetune.options={learning_rate:5e-5,weight_decay:0.0,num_train_epochs:3}
      - &plain baseline={dropout:0.1,folds:false}
      - &raw decode.drop_repetitions=false
  + synthetic pretraining: {overrides: [*untuned, *plain, *raw]}
  + tuned hyper-parameters: {overrides: [baseline.folds=false, *raw]}
  + data preprocessing: {overrides: [*raw]}
  + output post-processing: {}
  + re-annotated test set: {overrides: ["evaluation.m2=${inputs.reannotated_test}"]}
  + COMET re-ranking (oracle):
    system: oracle
    overrides:
      - evaluation.m2=${inputs.reannotated_test}
      - +reranker@evaluation.oracle=${inputs.reranker}
    note: an oracle, since it re-ranks with the references; the first seed alone
