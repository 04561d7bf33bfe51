# A short run, en→eu: LibreOffice's help, with its labels as terms. First run:
#   python benchmarks/basque_terms.py $RAYTM_DATA > jobs/basque-terms.tsv
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: eu}
output: ../runs/short-eu
glossary:
  - basque-terms.tsv
corpora:
  - {name: lo-help, path: "${RAYTM_DATA}/software/lo-help.en-eu.tsv.gz", holdout: {test: 300}}
model: {size: tiny}
training: {max_minutes: 2}
evaluation: {terms: ["off", tag, guarantee]}
