format: 1
workers: 1
data: {path: table.csv, target: y, positive: "yes"}
goal: {margin: 2%}
costs: {false_negative: 3}
features: {encodings: [plain, piecewise]}
network: {hidden: [4], encoding: piecewise}
training: {epochs: 5}
search: {configurations: 1, learning_rates: [0.02], widths: [4], depths: [1], finalists: 1, members: 2}
evaluation: {seeds: 2}
output: {artifacts: kept, ledger: ledger.json, notes: notes.md}
