# A1: Baseline3, fine-tuned on ICD-10 and on a part of its own training rows.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: baseline3.yaml
output: ../../runs/biomedical/a1
model: {init: ../../runs/biomedical/baseline3}
corpora:
  - name: synthetic
    path: ../../runs/biomedical/baseline3/data/*/train/*.parquet
    columns: [source, target]
    select: {other: 250000}
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
valid:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-valid.en-eu.tsv"}
