# Basque to English, on the training rows of A4. It back-translates for B1, B2 and C.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/eu-en
languages: {source: eu, target: en}
corpora:
  - name: reversed
    path: ../../runs/biomedical/a4/data/*/train/*.parquet
    columns: [target, source]
valid: [{name: books, path: "${RAYTM_DATA}/biomedical/books-valid.en-eu.tsv", columns: [2, 1]}]
test: []
