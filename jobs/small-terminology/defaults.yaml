# The terminology system at a small size (docs/reproductions.md), with raytm's own way of tagging.
extends: ../medical-fr.yaml
output: ../../runs/small-terminology/defaults
filters: false  # The paper cleans by length alone.
model: {size: tiny}
training: {max_minutes: null, max_steps: 3500}
evaluation: {terms: [off, tag, guarantee]}
