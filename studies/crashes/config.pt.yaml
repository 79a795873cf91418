# The study of config.yaml, with its report in Portuguese. Both share one ledger, so they are one look at the test rows.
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
  language: pt
  table: crashes.csv.gz
  title: "Acidentes: uma rede neural prevê uma morte melhor do que modelos mais simples?"
  dataset: NASS CDS da NHTSA, de 1997 a 2002, preparado por Meyer e Finney, Chance 18 (2005), no pacote DAAG do R
  team: []
  ai_use: Modelos de IA escreveram este estudo, inclusive a EDA, a rede e as notas.

output:
  report: docs/projects/{task}-pt
  figures: figures-pt
  notes: docs/projects/notas.md
