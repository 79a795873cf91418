# Run with: netgain compare --config studies/appliances-binary
format: 1
seed: 42
compare:
  title: "Appliances energy use: a binary MLP"
  holdout: 0.3
  scaling: zscore
  tables:
    shuffled:
      path: https://archive.ics.uci.edu/ml/machine-learning-databases/00374/energydata_complete.csv
      digest: 6be4dbfa8f7e99e7bd6c21cd406295ff
      credit: Candanedo, UCI, doi:10.24432/C5VC8G
      target: Appliances
      bins: [50]
      positive: "<=50"
      drop: [date, rv2]
    by-time:
      path: https://archive.ics.uci.edu/ml/machine-learning-databases/00374/energydata_complete.csv
      digest: 6be4dbfa8f7e99e7bd6c21cd406295ff
      credit: Candanedo, UCI, doi:10.24432/C5VC8G
      target: Appliances
      bins: [50]
      positive: "<=50"
      drop: [date, rv2]
      time: date
  models:
    backprop:
      label: the network
      grid:
        hidden: [8, 64]
        learning_rate: [0.0005, 0.003, 0.02]
        epochs: [1, 5, 20]
        activation: relu
        output: sigmoid
        loss: cross_entropy
        batch_size: 1
        initial_range: 0.1
  focus: backprop
  weights: true
