# The reverse model, fr→en, that back-translates for medical-backtranslated.yaml. It never sees SciELO.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: fr, target: en}
output: ../runs/medical-fr-en
corpora:
  - {name: medline, path: "${RAYTM_DATA}/medical/medline-train.en-fr.tsv.gz", columns: [2, 1]}
  - {name: edp, path: "${RAYTM_DATA}/medical/edp-train.en-fr.tsv.gz", columns: [2, 1]}
tagging: {style: none}
model: {size: small}
training: {max_minutes: 20}
