# The mixed system, as the mean of its three best checkpoints.
# Data: README.md in this folder. Hardware: one GPU with 16 GB.
extends: en-es-mixed.yaml
output: ../../runs/biomedical/en-es-averaged
training: {average_best: 3}
