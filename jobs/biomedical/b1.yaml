# B1: A4 with back-translated in-domain text.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: a4.yaml
output: ../../runs/biomedical/b1
corpora:
  - name: synthetic
    path: ../../runs/biomedical/baseline3/data/*/train/*.parquet
    columns: [source, target]
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books.en-eu.tsv"}
  - {name: medical, target: "${RAYTM_DATA}/biomedical/medical.eu", engine: ../../runs/biomedical/eu-en}
