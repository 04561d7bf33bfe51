# Baseline2, the pivot with its first model fine-tuned in-domain.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: baseline1.yaml
output: ../../runs/biomedical/baseline2
systems:
  - name: pivot
    engine: [../../runs/biomedical/en-es-tuned, ../../runs/biomedical/es-eu]
    terms: off
