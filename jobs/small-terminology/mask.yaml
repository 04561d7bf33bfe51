# The paper's method: glossary terms alone are tagged, and their source words masked.
extends: defaults.yaml
output: ../../runs/small-terminology/mask
tagging: {style: mask, mine: false, share: 0.1, choose: random}
evaluation: {terms: [tag]}
