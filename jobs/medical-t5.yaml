# The quick way to a useful en→fr model: T5, fine-tuned to obey tags on medical abstracts and news.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: fr}
output: ../runs/medical-t5
glossary:
  - ${RAYTM_DATA}/tico19/terminologies/f_en-fr_XX.csv
  - ${RAYTM_DATA}/tico19/terminologies/g_en_fr-FR.csv
corpora:
  - {name: medline, path: "${RAYTM_DATA}/medical/medline-train.en-fr.tsv.gz", holdout: {valid: 150}}
  - {name: scielo, path: "${RAYTM_DATA}/medical/scielo-train.en-fr.tsv.gz"}
  - {name: edp, path: "${RAYTM_DATA}/medical/edp-train.en-fr.tsv.gz"}
  - {name: news, path: "${RAYTM_DATA}/general/news.en-fr.tsv.gz", holdout: {valid: 150}}
test:
  - {name: tico19, path: "${RAYTM_DATA}/tico19/dev.en-fr.tsv", columns: [2, 3]}
model: {init: {hf: google-t5/t5-small}}
tagging: {share: 0.7}
training: {max_minutes: 40}  # 20 is as much on a CPU with bfloat16
evaluation: {terms: [off, tag, guarantee]}
systems: [{name: untuned, engine: "hf:google-t5/t5-small", terms: off}]
