defaults: [{inputs: ru}, _self_]

title: "Katinskaia and Yangarber (2023), Table 3: ruT5-large on gold data alone"
output: runs/ru_tables
recipe: ru_paper
published: rulec-test
system: mean
inputs:
  lang8: ???
overrides:
  - baseline.model=${inputs.rut5}
  - gold.path=${inputs.rulec_train}
  - evaluation.m2=${inputs.rulec_test}
  - text.path=null
  # Before the paper's tuning, preprocessing and post-processing
  - finetune.options={learning_rate:5e-5,weight_decay:0.0,num_train_epochs:3}
  - baseline={dropout:0.1,folds:false}
  - decode.drop_repetitions=false
rows:
  RULEC: {overrides: [pretrain.updates=0, "gold.more=[]"]}
  RULEC + Lang-8: {overrides: [pretrain.updates=0, "gold.more=['${inputs.lang8}']"]}
  RULEC + cLang-8: {overrides: [pretrain.updates=0, "gold.more=['${inputs.clang8}']"]}
  RULEC + cLang-8 + ReLCo:
    overrides: [pretrain.updates=0, "gold.more=['${inputs.clang8}','${inputs.relco}']"]
