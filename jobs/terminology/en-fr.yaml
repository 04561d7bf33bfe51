# Lingua Custodia's WMT21 terminology system, English to French: tags with masks.
# Data: README.md in this folder. Hardware: one GPU with 16 GB, 32 cores and 100 GB of disk.
version: 1
languages: {source: en, target: fr}
output: ../../runs/terminology/en-fr
filters: false  # The paper cleans by length alone.
glossary: ["${RAYTM_DATA}/terminology/terms.en-fr.csv"]
corpora:
  - name: parallel
    path: ${RAYTM_DATA}/terminology/parallel.en-fr.tsv
    select: {grounded: all, other: 3000000}
  # The paper's other pairs: 5,186,989 in all, less those above and below.
  - name: more
    path: ${RAYTM_DATA}/terminology/more.en-fr.tsv
    select: {grounded: all, other: 1665870}
  - name: monolingual
    target: ${RAYTM_DATA}/terminology/monolingual.fr
    engine: hf:Helsinki-NLP/opus-mt-fr-en  # The paper's engine is in-house.
    select: {grounded: 342941, other: 0}
valid: [{name: dev, path: "${RAYTM_DATA}/terminology/dev.en-fr.tsv"}]
test: [{name: test, path: "${RAYTM_DATA}/terminology/test.en-fr.tsv"}]
tagging: {style: mask, share: 0.1, mine: false, choose: random}
subwords: {kind: bpe, size: 40000, joint: true, moses: true}
model: {size: base, dropout: 0.3}
training:
  workers: 1
  gpu: true
  batch_tokens: 2000
  optimizer: adam
  schedule: inverse_sqrt
  learning_rate: 5.0e-4
  min_epochs: 50
  max_epochs: 100
  validate_every: 1000000  # So only at the end of each epoch.
evaluation: {terms: [tag], beam: 5}
