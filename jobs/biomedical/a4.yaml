# A4: A3 with all the open data, which stops the forgetting.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: a3.yaml
output: ../../runs/biomedical/a4
corpora:
  - name: synthetic
    path: ../../runs/biomedical/baseline3/data/*/train/*.parquet
    columns: [source, target]
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
  - {name: books, path: "${RAYTM_DATA}/biomedical/books.en-eu.tsv"}
