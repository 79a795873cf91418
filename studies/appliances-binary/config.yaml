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
      models: backprop
      grid: {backprop.epochs: [2, 10]}
  models:
    backprop:
      label: the network
      grid:
        hidden: 64
        learning_rate: [0.003, 0.015]
        epochs: 25
        activation: relu
        output: sigmoid
        loss: cross_entropy
        batch_size: 1
        initial_range: 0.2
    # An update for each row is slow. Batches show where much longer training leads.
    longer:
      family: backprop
      label: a network trained for longer
      grid: {hidden: 64, learning_rate: 0.05, momentum: 0.9, batch_size: 128, epochs: 200, activation: relu, initial_range: 0.2}
  focus: backprop
  weights: true
