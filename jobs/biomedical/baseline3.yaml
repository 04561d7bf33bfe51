# Baseline3, a synthetic corpus: the Spanish side of Spanish-Basque data, put into English.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/baseline3
languages: {source: en, target: eu}
corpora: [{name: synthetic, path: "${RAYTM_DATA}/biomedical/open.es-eu.tsv", engine: ../../runs/biomedical/es-en}]
valid: [{name: open, path: "${RAYTM_DATA}/biomedical/open-valid.en-eu.tsv"}]
test:
  - {name: open, path: "${RAYTM_DATA}/biomedical/open-test.en-eu.tsv"}
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-test.en-eu.tsv", kind: terms}
