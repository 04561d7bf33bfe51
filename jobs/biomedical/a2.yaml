# A2: A1 with in-domain books, in training and validation.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: a1.yaml
output: ../../runs/biomedical/a2
corpora:
  - name: synthetic
    path: ../../runs/biomedical/baseline3/data/*/train/*.parquet
    columns: [source, target]
    select: {other: 250000}
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books.en-eu.tsv"}
valid:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-valid.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books-valid.en-eu.tsv"}
