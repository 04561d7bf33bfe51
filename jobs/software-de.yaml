# T5, fine-tuned on LibreOffice's German help, so that it inflects and joins the terms that it copies.
# It needs no glossary: phrases mined from the corpus teach it to obey any.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: de}
output: ../runs/software-de
corpora:
  - name: help
    path: ${RAYTM_DATA}/software/lo-help.en-de.tsv.gz
    columns: [1, 2]
    holdout: {valid: 60, test: 300}
cleaning: {max_words: 50}
model: {init: {hf: google-t5/t5-small}}
tagging: {style: lemma, share: 0.85}
training: {max_minutes: 20, batch_tokens: 500}
evaluation: {terms: [off]}
