# Both baselines of en-ru.yaml: a Transformer without tags, decoded plainly and with constraints.
# Data: README.md in this folder. Hardware: as for en-ru.yaml.
extends: en-ru.yaml
output: ../../runs/terminology/en-ru-baselines
tagging: {style: none}
evaluation: {terms: [off, force]}
