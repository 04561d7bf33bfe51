# Both baselines of en-zh.yaml: a Transformer without tags, decoded plainly and with constraints.
# Data: README.md in this folder. Hardware: as for en-zh.yaml.
extends: en-zh.yaml
output: ../../runs/terminology/en-zh-baselines
tagging: {style: none}
evaluation: {terms: [off, force]}
