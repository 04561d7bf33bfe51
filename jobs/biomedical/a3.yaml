# A3: A2 with open data in a mixed validation set.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: a2.yaml
output: ../../runs/biomedical/a3
valid:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-valid.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books-valid.en-eu.tsv"}
  - {name: open, path: "${RAYTM_DATA}/biomedical/open-valid.en-eu.tsv"}
