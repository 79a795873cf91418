analysis: {repeats: 2}
data: {path: table.csv, target: y}
evaluation: {resamples: 200, seeds: 2}
features:
  encodings: [plain, piecewise]
  transformer: team.py:features
network:
  hidden: [16]
output: {artifacts: kept}
search:
  configurations: 3
  finalists: 1
  learning_rates: [0.01]
  members: 1
training: {batch_size: 64, epochs: 6}
workers: 1
