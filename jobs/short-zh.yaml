# A short run, en→zh: Tatoeba mixes both scripts, and zh-Hans converts it.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: zh-Hans}
output: ../runs/short-zh
glossary:
  - ${RAYTM_DATA}/tico19/terminologies/f_en-zh_CN.csv
  - ${RAYTM_DATA}/tico19/terminologies/g_en_zh-CN.csv
corpora:
  - {name: news, path: "${RAYTM_DATA}/general/news.en-zh.tsv.gz"}
  - {name: tatoeba, path: "${RAYTM_DATA}/general/tatoeba.en-zh_mixed.tsv.gz"}
test:
  - {name: tico19, path: "${RAYTM_DATA}/tico19/dev.en-zh.tsv", columns: [2, 3]}
subwords: {joint: false, size: 5000}
model: {size: tiny}
training: {max_minutes: 2}
evaluation: {terms: ["off", tag, guarantee]}
