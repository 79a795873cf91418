# Run with: netgain compare --config studies/uci
format: 1
seed: 42
compare:
  title: Eight from-scratch models on eight UCI tables
  folds: 10
  scaling: minmax
  tables:
    breast-cancer:
      path: ../../data/breast-cancer.csv
      credit: Wolberg, UCI, doi:10.24432/C5HP4Z
      target: class
      drop: id
    house-votes:
      path: ../../data/house-votes.csv
      credit: Congressional Voting Records, UCI, doi:10.24432/C5C01P
      target: party
      models: [naive_bayes, naive_bayes_columns, naive_bayes_cells]
    iris:
      path: ../../data/iris.csv
      credit: Fisher, UCI, doi:10.24432/C56C76
      target: species
      models: [naive_bayes, naive_bayes_columns, naive_bayes_cells]
    soybean:
      path: https://archive.ics.uci.edu/ml/machine-learning-databases/soybean/soybean-small.data
      digest: d73f09b4cc995cac751184c009a017bb
      credit: Michalski, UCI, doi:10.24432/C5DS3P
      header: false
      target: column_36
      grid: {batch_size: [16, 64], control.batch_size: 16, epochs: 150}
    glass:
      path: ../../data/glass.csv
      credit: German, UCI, doi:10.24432/C5WW2P
      target: type
      task: classification
      # Its 39 tuning rows are few to stop on, so each network may also train without early stopping.
      grid:
        batch_size: [32, 128]
        control.batch_size: 32
        momentum: 0.9
        epochs: 600
        backprop_0.patience: [60, none]
        backprop_1.patience: [60, none]
        backprop_2.patience: [60, none]
    abalone:
      path: ../../data/abalone.csv
      credit: Nash, Sellers, Talbot, Cawthorn & Ford, UCI, doi:10.24432/C55C7W
      target: rings
      task: regression
      # It has more rows than the other tables together: larger batches, and fewer settings.
      grid:
        batch_size: 256
        momentum: 0.9
        evaluations: 60000
        control.learning_rate: 0.2
        genetic.mutation_size: 1
        genetic.patience: 200
        differential_evolution.crossover: 0.1
        differential_evolution.patience: 200
        particle_swarm.inertia: 0.85
        particle_swarm.patience: 200
    computer-hardware:
      path: ../../data/computer-hardware.csv
      credit: Feldmesser, UCI, doi:10.24432/C5830D
      target: prp
      task: regression
      grid: {epochs: 1500}
    forest-fires:
      path: https://archive.ics.uci.edu/ml/machine-learning-databases/forest-fires/forestfires.csv
      digest: 379892ad00bbbf76eb104a9eef75bb68
      credit: Cortez & Morais, UCI, doi:10.24432/C5D88D
      target: area
      task: regression
      # Here the training loss falls without end, as the networks learn a few large fires by heart.
      grid: {evaluations: 10000}

  models:
    linear: {every_setting: false}
    naive_bayes: {grid: {bins: 10}}
    naive_bayes_columns: {family: naive_bayes, grid: {bins: 10}, noise: features}
    naive_bayes_cells: {family: naive_bayes, grid: {bins: 10}, noise: cells}
    knn:
      every_setting: false
      grid: {k: [1, 3, 5, 9, 15, 25]}
      regression_grid: {k: [1, 3, 15, 60], sigma: [0.1, 0.3, 1]}
    edited_knn:
      every_setting: false
      grid: {k: [1, 3, 5, 9, 15, 25]}
      regression_grid: {k: [3, 15, 60], sigma: [0.1, 1], epsilon: [0.3, 1, 3]}
    kmeans:
      every_setting: false
      grid: {k: [2, 4, 8, 16, 32, 64]}
    backprop_0:
      family: backprop
      label: backprop, no hidden layer
      every_setting: false
      grid:
        hidden: 0
        learning_rate: [0.3, 1]
        momentum: [0.5, 0.9]
        batch_size: [64, 256]
        patience: [10, 40]
        epochs: 300
        tolerance: 0.02
        initial_range: 0.5
      regression_grid: {learning_rate: [0.05, 0.2]}
    backprop_1:
      family: backprop
      label: backprop, 1 hidden layer
      every_setting: false
      grid:
        hidden: 15
        learning_rate: [0.3, 1]
        momentum: [0.5, 0.9]
        batch_size: [64, 256]
        patience: [10, 40]
        epochs: 300
        tolerance: 0.02
        initial_range: 2
      regression_grid: {learning_rate: [0.05, 0.2]}
    backprop_2:
      family: backprop
      label: backprop, 2 hidden layers
      every_setting: false
      grid:
        hidden: 15-15
        learning_rate: [0.3, 1]
        momentum: [0.5, 0.9]
        batch_size: [64, 256]
        patience: [10, 40]
        epochs: 300
        tolerance: 0.02
        initial_range: 2
      regression_grid: {learning_rate: [0.05, 0.2]}
    # The population methods' control: their two layers of 5, their initial weights, and two settings like each of them.
    control:
      family: backprop
      label: backprop, 5-5 (control)
      every_setting: false
      grid: {learning_rate: [0.2, 0.6], hidden: 5-5, initial_range: 2, momentum: 0.9, batch_size: 64,
             epochs: 600, patience: 150, tolerance: 0.02}
      regression_grid: {learning_rate: [0.05, 0.2]}
    # All three have the same population, evaluations and stopping rule. On the two small regression tables they
    # train to a plateau of the training loss, without early stopping, as the findings there are about overfitting.
    genetic:
      every_setting: false
      grid: {mutation_size: [0.5, 1], mutation: 0.03, hidden: 5-5, initial_range: 2, population: 20,
             evaluations: 30000, patience: 200, tolerance: 0.02}
      regression_grid: {patience: none}
    differential_evolution:
      every_setting: false
      grid: {crossover: [0.1, 0.2], scale: 0.2, hidden: 5-5, initial_range: 2, population: 20,
             evaluations: 30000, patience: 200, tolerance: 0.02}
      regression_grid: {patience: none}
    particle_swarm:
      every_setting: false
      grid: {inertia: [0.8, 0.85], hidden: 5-5, initial_range: 2, population: 20,
             evaluations: 30000, patience: 200, tolerance: 0.02}
      regression_grid: {patience: none}

  # The findings of the write-up that this study follows. A quoted accuracy counts as met within 3 points.
  claims:
    - text: Naive Bayes is effective on all five of its tables
      tables: [breast-cancer, house-votes, iris, soybean, glass]
      models: naive_bayes
      quantity: lead
      rivals: dummy
      above: 0
    - text: Naive Bayes reaches an F1 of 0.93 or more on breast cancer and soybean
      tables: [breast-cancer, soybean]
      models: naive_bayes
      quantity: score
      metric: f1
      above: 0.93
    - text: Its F1 falls to roughly 0.6 on glass
      tables: glass
      models: naive_bayes
      quantity: score
      metric: f1
      above: 0.5
      below: 0.7
    - text: k-NN scores 95.9% on breast cancer
      tables: breast-cancer
      models: knn
      quantity: score
      above: 0.929
      below: 0.989
    - text: k-NN scores 61% on glass
      tables: glass
      models: knn
      quantity: score
      above: 0.58
      below: 0.64
    - text: k-NN scores 100% on soybean
      tables: soybean
      models: knn
      quantity: score
      above: 0.97
    - text: Plain k-NN is the most reliable of the three on classification
      tables: [breast-cancer, soybean, glass]
      models: knn
      quantity: lead
      rivals: [edited_knn, kmeans]
      above: -0.01
    - text: Editing leaves classification about the same, or slightly worse
      tables: [breast-cancer, soybean, glass]
      models: edited_knn
      quantity: lead
      rivals: knn
      above: -0.05
      below: 0.01
    - text: k-means works on soybean
      tables: soybean
      models: kmeans
      quantity: score
      above: 0.9
    - text: k-means breaks down on breast cancer
      tables: breast-cancer
      models: kmeans
      quantity: lead
      rivals: knn
      below: -0.1
    - text: On regression, k-NN, edited k-NN and k-means each overfit the tuning rows
      tables: [abalone, computer-hardware, forest-fires]
      models: [knn, edited_knn, kmeans]
      quantity: optimism
      above: 0
    - text: On most tables the best network has no hidden layer
      tables: [breast-cancer, soybean, glass, abalone, computer-hardware, forest-fires]
      most_tables: true
      models: backprop_0
      quantity: lead
      rivals: [backprop_1, backprop_2]
      above: 0
    - text: Hidden layers do help on abalone
      tables: abalone
      models: [backprop_1, backprop_2]
      quantity: lead
      rivals: backprop_0
      above: 0
    - text: All three population methods beat backpropagation on classification, by loss
      tables: [breast-cancer, glass]
      models: [genetic, differential_evolution, particle_swarm]
      quantity: lead
      rivals: control
      metric: log_loss
      above: 0
    - text: The genetic algorithm matches backpropagation on abalone
      tables: abalone
      models: genetic
      quantity: relative_lead
      rivals: control
      above: -0.05
      below: 0.05
    - text: Differential evolution and particle swarm have ten times the squared error on the harder regression tables
      tables: [computer-hardware, forest-fires]
      models: [differential_evolution, particle_swarm]
      quantity: relative_lead
      rivals: control
      below: -2.16  # ten times the squared error is 3.16 times the RMSE
    - text: The genetic algorithm does not avoid overfitting
      tables: [abalone, computer-hardware, forest-fires]
      most_tables: true
      models: genetic
      quantity: optimism
      above: 0
    - text: Differential evolution is the most volatile of the three
      tables: [breast-cancer, soybean, glass, abalone, computer-hardware, forest-fires]
      most_tables: true
      models: differential_evolution
      quantity: extra_spread
      rivals: [genetic, particle_swarm]
      above: 0
