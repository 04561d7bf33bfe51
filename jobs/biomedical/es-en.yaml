# Spanish to English, which makes the synthetic corpus of Baseline3.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/es-en
languages: {source: es, target: en}
corpora: [{name: open, path: "${RAYTM_DATA}/biomedical/open.en-es.tsv", columns: [2, 1]}]
valid: [{name: open, path: "${RAYTM_DATA}/biomedical/open-valid.en-es.tsv", columns: [2, 1]}]
test: []
