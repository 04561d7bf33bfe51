# B2: B1 with the in-domain text copied as its own source too.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: b1.yaml
output: ../../runs/biomedical/b2
corpora:
  - name: synthetic
    path: ../../runs/biomedical/baseline3/data/*/train/*.parquet
    columns: [source, target]
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books.en-eu.tsv"}
  - {name: medical, target: "${RAYTM_DATA}/biomedical/medical.eu", engine: ../../runs/biomedical/eu-en}
  - {name: copied, target: "${RAYTM_DATA}/biomedical/medical.eu", engine: copy}
