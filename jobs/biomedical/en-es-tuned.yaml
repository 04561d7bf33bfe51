# English to Spanish, fine-tuned in-domain: the first half of Baseline2.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es.yaml
output: ../../runs/biomedical/en-es-tuned
model: {init: ../../runs/biomedical/en-es}
corpora: [{name: medical, path: "${RAYTM_DATA}/biomedical/medical.en-es.tsv"}]
valid: [{name: medical, path: "${RAYTM_DATA}/biomedical/medical-valid.en-es.tsv"}]
