# A multiclass study, on a tiny table.
format: 1
seed: 42

data:
  path: ../../data/glass.csv
  target: type
  task: classification

goal:
  metric: macro_f1
  margin: 0.05

report:
  table: glass.csv
  title: "Glass: does a neural network identify a fragment better than simpler models?"
  dataset: https://doi.org/10.24432/C5WW2P
  worked_example: true
  team: []
  ai_use: AI models wrote this project, including its code, its report templates and its notes.
