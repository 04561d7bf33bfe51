# The same system, English to Chinese, which is converted to the simplified script.
# Data: README.md in this folder. Hardware: one GPU with 16 GB, 32 cores and 100 GB of disk.
extends: en-fr.yaml
languages: {source: en, target: zh-Hans}
output: ../../runs/terminology/en-zh
glossary: ["${RAYTM_DATA}/terminology/terms.en-zh.csv"]
corpora:
  # The paper has 7,234,338 pairs in all.
  - name: parallel
    path: ${RAYTM_DATA}/terminology/parallel.en-zh.tsv
    select: {grounded: all, other: 6322275}
  - name: term-rich
    path: ${RAYTM_DATA}/terminology/term-rich.en-zh.tsv
    weight: 2
    corrects: false  # The paper keeps the other corpora's translations of its sentences.
  - name: monolingual
    target: ${RAYTM_DATA}/terminology/monolingual.zh
    engine: hf:Helsinki-NLP/opus-mt-zh-en  # The paper's engine is in-house.
    select: {grounded: 899163, other: 0}
valid: [{name: dev, path: "${RAYTM_DATA}/terminology/dev.en-zh.tsv"}]
test: [{name: test, path: "${RAYTM_DATA}/terminology/test.en-zh.tsv"}]
subwords: {size: 52000, joint: false, moses: false}  # The paper's English side has 40,000.
