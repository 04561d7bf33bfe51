# Elhuyar's WMT20 system for English to Spanish, on open data alone. The others share its settings.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
version: 1
languages: {source: en, target: es}
output: ../../runs/biomedical/en-es
filters: false  # The paper cleans by length alone.
corpora: [{name: open, path: "${RAYTM_DATA}/biomedical/open.en-es.tsv"}]
valid: [{name: open, path: "${RAYTM_DATA}/biomedical/open-valid.en-es.tsv"}]
test:
  - {name: open, path: "${RAYTM_DATA}/biomedical/open-test.en-es.tsv"}
  - {name: medical, path: "${RAYTM_DATA}/biomedical/medical-test.en-es.tsv"}
tagging: {style: none}
subwords: {kind: bpe}
model: {size: base, dropout: 0.1}
training:
  workers: 1
  gpu: true
  batch_tokens: 4096
  optimizer: adam
  schedule: noam
  learning_rate: 2
  warmup_steps: 8000
  max_epochs: 1000  # Validation stops it.
  validate_every: 5000
