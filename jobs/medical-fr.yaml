# Medical abstracts and news, en→fr, with TICO-19's two French glossaries.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: fr}
output: ../runs/medical-fr
glossary:
  - ${RAYTM_DATA}/tico19/terminologies/f_en-fr_XX.csv
  - ${RAYTM_DATA}/tico19/terminologies/g_en_fr-FR.csv
corpora:
  - {name: medline, path: "${RAYTM_DATA}/medical/medline-train.en-fr.tsv.gz"}
  - {name: scielo, path: "${RAYTM_DATA}/medical/scielo-train.en-fr.tsv.gz"}
  - {name: edp, path: "${RAYTM_DATA}/medical/edp-train.en-fr.tsv.gz"}
  - {name: news, path: "${RAYTM_DATA}/general/news.en-fr.tsv.gz"}
test:
  - {name: tico19, path: "${RAYTM_DATA}/tico19/dev.en-fr.tsv", columns: [2, 3]}
model: {size: small}
training: {max_minutes: 60}  # 30 is as much on a CPU with bfloat16
