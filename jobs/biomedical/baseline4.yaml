# Baseline4: the ICD-10 term list alone.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: baseline3.yaml
output: ../../runs/biomedical/baseline4
corpora:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10.en-eu.tsv"}
valid:
  - {name: icd10, path: "${RAYTM_DATA}/biomedical/icd10-valid.en-eu.tsv"}
