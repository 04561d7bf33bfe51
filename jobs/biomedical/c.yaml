# C: B2 with synthetic in-domain validation data.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: b2.yaml
output: ../../runs/biomedical/c
valid:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-valid.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books-valid.en-eu.tsv"}
  - {name: open, path: "${RAYTM_DATA}/biomedical/open-valid.en-eu.tsv"}
  - {name: medical, target: "${RAYTM_DATA}/biomedical/medical-valid.eu", engine: ../../runs/biomedical/eu-en}
