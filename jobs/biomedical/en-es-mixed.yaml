# English to Spanish, on open and in-domain data mixed from scratch.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/en-es-mixed
corpora:
  - {name: open, path: "${RAYTM_DATA}/biomedical/open.en-es.tsv"}
  - {name: medical, path: "${RAYTM_DATA}/biomedical/medical.en-es.tsv"}
