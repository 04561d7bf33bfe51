# The same system, English to Russian, with separate vocabularies.
# Data: README.md in this folder. Hardware: one GPU with 16 GB, 32 cores and 100 GB of disk.
extends: en-fr.yaml
languages: {source: en, target: ru}
output: ../../runs/terminology/en-ru
glossary: ["${RAYTM_DATA}/terminology/terms.en-ru.csv"]
corpora:
  # The paper has 7,165,738 pairs in all.
  - name: parallel
    path: ${RAYTM_DATA}/terminology/parallel.en-ru.tsv
    select: {grounded: all, other: 6164680}
  - name: monolingual
    target: ${RAYTM_DATA}/terminology/monolingual.ru
    engine: hf:Helsinki-NLP/opus-mt-ru-en
    select: {grounded: 697889, other: 300000}
valid: [{name: dev, path: "${RAYTM_DATA}/terminology/dev.en-ru.tsv"}]
test: [{name: test, path: "${RAYTM_DATA}/terminology/test.en-ru.tsv"}]
subwords: {joint: false}
