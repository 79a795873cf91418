analysis:
  repeats: 2
baselines:
  extra:
  - knn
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
  activation: gelu
  hidden:
  - 4
  - 4
  norm: batch
output:
  artifacts: kept
  ledger: ledger.json
  notes: notes.md
search:
  configurations: 1
  depths:
  - 2
  finalists: 1
  learning_rates:
  - 0.02
  members: 2
  norms:
  - batch
  widths:
  - 4
training:
  epochs: 5
workers: 1
