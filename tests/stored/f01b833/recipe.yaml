version: 1
languages: {source: en, target: fr}
output: run
glossary: [terms.csv]
corpora:
  - {name: main, path: corpus.tsv, holdout: {valid: 2, test: 2}, select: {other: 20}}
subwords: {size: 330}
model: {encoder_layers: 1, decoder_layers: 1, width: 8, feed_forward: 8, heads: 2}
training:
  {max_steps: 60, batch_tokens: 200, precision: float32, patience: 100, average_best: 2, workers: 1}
evaluation: {terms: [off, tag], beam: 1}
filters: false  # Added since, as the upgrade step that keeps a run's models.
