# A Russian model from scratch, which learns to inflect the terms that it is given.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: ru}
output: ../runs/software-ru
corpora:
  - name: help
    path: ${RAYTM_DATA}/software/lo-help.en-ru.tsv.gz
    columns: [1, 2]
    holdout: {valid: 100}
cleaning: {max_words: 30}
model: {size: tiny, dropout: 0}
tagging: {style: lemma, share: 0.9}
training: {max_steps: 2500}
