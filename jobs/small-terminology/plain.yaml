# Both baselines: a Transformer without tags, decoded plainly and with constraints.
extends: defaults.yaml
output: ../../runs/small-terminology/plain
tagging: {style: none}
evaluation: {terms: [off, force]}
