# One job of a run that fans out. The run sets both keys; docs/clusters.md has the launchers.
settings: ???  # the file with the resolved recipe
job: ???       # such as seed1 or shard0
hydra:
  output_subdir: null
  job:
    name: fairseq-gec
    chdir: false
  sweep:
    subdir: ${job}
