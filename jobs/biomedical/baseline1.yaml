# Baseline1, a pivot through Spanish. Nothing is trained.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: baseline3.yaml
output: ../../runs/biomedical/baseline1
corpora: []
systems: [{name: pivot, engine: [../../runs/biomedical/en-es, ../../runs/biomedical/es-eu], terms: off}]
