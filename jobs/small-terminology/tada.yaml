# The paper's tags without its masks.
extends: mask.yaml
output: ../../runs/small-terminology/tada
tagging: {style: tada}
