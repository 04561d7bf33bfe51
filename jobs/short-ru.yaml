# A short run, en→ru: Moses tokens and separate vocabularies, as in the WMT21 system.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: ru}
output: ../runs/short-ru
glossary:
  - ${RAYTM_DATA}/tico19/terminologies/f_en-ru_RU.csv
  - ${RAYTM_DATA}/tico19/terminologies/g_en_ru.csv
corpora:
  - {name: news, path: "${RAYTM_DATA}/general/news.en-ru.tsv.gz"}
test:
  - {name: tico19, path: "${RAYTM_DATA}/tico19/dev.en-ru.tsv", columns: [2, 3]}
subwords: {moses: true, joint: false}
model: {size: tiny}
training: {max_minutes: 2}
evaluation: {terms: ["off", tag, guarantee]}
