# A short run, en→es: news, and the Tatoeba sentences that hold a term.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: es-419}
output: ../runs/short-es
glossary:
  - ${RAYTM_DATA}/tico19/terminologies/f_en-es_XX.csv
  - ${RAYTM_DATA}/tico19/terminologies/g_en_es-419.csv
corpora:
  - {name: news, path: "${RAYTM_DATA}/general/news.en-es.tsv.gz"}
  - {name: tatoeba, path: "${RAYTM_DATA}/general/tatoeba.en-es.tsv.gz", select: {other: 0}}
test:
  - {name: tico19, path: "${RAYTM_DATA}/tico19/dev.en-es.tsv", columns: [2, 3]}
model: {size: tiny}
training: {max_minutes: 2}
evaluation: {terms: ["off", tag, guarantee]}
