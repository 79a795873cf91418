# A regression study, with a skewed target.
format: 1
seed: 42

data:
  path: ../../data/diamonds.csv.gz
  target: price
  task: regression

goal:
  metric: mae
  margin: 5%

report:
  table: diamonds.csv.gz
  title: "Diamonds: does a neural network price a stone better than simpler models?"
  dataset: https://ggplot2.tidyverse.org/reference/diamonds.html
  worked_example: true
  team: []
  ai_use: AI models wrote this project, including its code, its report templates and its notes.
