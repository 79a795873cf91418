# The default study. docs/config.md lists every key.
format: 1
seed: 42

data:
  path: data/adult.csv.gz
  target: income
  task: classification
  positive: ">50K"
  drop: [fnlwgt]       # the census's sampling weight, not a trait of the person

split:
  test: 0.2
  validation: 0.2      # a share of the training rows

goal:
  metric: roc_auc
  margin: 1%           # over the best baseline; relative with %, else absolute

costs: {false_positive: 1, false_negative: 1}

analysis:
  groups: [sex, race]  # their errors are always reported

report:
  table: adult.csv.gz  # the title and the source below are used for this table only
  title: "Adult: does a neural network predict high incomes better than simpler models?"
  dataset: https://doi.org/10.24432/C5XW20
  worked_example: true
  team: []
  ai_use: AI models wrote this project, including its code, its report templates and its notes.
