# Run with: netgain compare --config studies/adult-backprop
# Ten folds:    --set compare.folds=10
# An ARFF file: --set compare.tables.adult.path=adult.arff --set compare.tables.adult.target=class
format: 1
seed: 42
compare:
  title: Backpropagation on the Adult census table
  folds: 5
  scaling: zscore
  fill: per_class
  tables:
    adult:
      path: ../../data/adult.csv.gz
      target: income
      positive: ">50K"
      credit: Becker & Kohavi, UCI, doi:10.24432/C5XW20
  models:
    linear: {every_setting: false}
    naive_bayes: {}
    backprop:
      label: the network
      grid:
        hidden: [2, 10, 50]
        learning_rate: [0.1, 3, 30, 1/t]
        epochs: [3, 40]
        activation: sigmoid
        output: sigmoid
        two_outputs: true
        loss: squared_error
        batch_size: 256
        initial_range: 0.5
  focus: backprop
  log: adult.out
