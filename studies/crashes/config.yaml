# A whole delivery: an EDA's own split and pipeline, an edited network, costs, named groups, drafts and notes.
format: 1
seed: 42

data:
  path: ../../data/crashes.csv.gz  # only names the table, which the EDA's function reads
  target: dead
  positive: dead

split:
  function: code/eda.py:get_split
  group: crash                     # so that validation, too, holds whole crashes

features:
  transformer: code/eda.py:make_preprocessor

goal:
  metric: average_precision
  margin: 5%

costs: {false_positive: 1, false_negative: 20}

analysis:
  groups: [sex, seatbelt]
  eda_ranking: [delta_v, seatbelt, ageOFocc, frontal, abcat, vehicle_age, sex, occRole]

report:
  table: crashes.csv.gz
  title: "Crashes: does a neural network predict a death better than simpler models?"
  dataset: NHTSA's NASS CDS, 1997 to 2002, as prepared by Meyer and Finney, Chance 18 (2005), in R's DAAG package
  team: []
  ai_use: AI models wrote this study, including its EDA, its network and its notes.
