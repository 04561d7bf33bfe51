# Both baselines of en-fr.yaml: a Transformer without tags, decoded plainly and with constraints.
# Data: README.md in this folder. Hardware: as for en-fr.yaml.
extends: en-fr.yaml
output: ../../runs/terminology/en-fr-baselines
tagging: {style: none}
evaluation: {terms: [off, force]}
