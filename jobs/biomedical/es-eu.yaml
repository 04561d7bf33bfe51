# Spanish to Basque: the second half of the pivots.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/es-eu
languages: {source: es, target: eu}
corpora: [{name: open, path: "${RAYTM_DATA}/biomedical/open.es-eu.tsv"}]
valid: [{name: open, path: "${RAYTM_DATA}/biomedical/open-valid.es-eu.tsv"}]
test: []
