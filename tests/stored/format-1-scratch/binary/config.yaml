analysis:
  repeats: 2
baselines:
  extra:
  - naive_bayes
  - knn
  - edited_knn
  - kmeans
  - backprop
  - genetic
  - differential_evolution
  - particle_swarm
data:
  path: table.csv
  target: y
evaluation:
  resamples: 200
  seeds: 2
features:
  encodings:
  - plain
format: 1
network:
  hidden:
  - 4
output:
  artifacts: kept
  ledger: ledger.json
  notes: notes.md
search:
  configurations: 1
  finalists: 1
  members: 1
seed: 7
training:
  epochs: 3
workers: 1
